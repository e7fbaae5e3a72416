package dev.squirrelmq.chaos.history;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.chaos.history.History.Ack;
import dev.squirrelmq.chaos.history.History.Arrival;
import dev.squirrelmq.chaos.history.History.Fate;
import dev.squirrelmq.chaos.history.History.Peek;
import dev.squirrelmq.chaos.history.History.Schedule;
import dev.squirrelmq.chaos.history.History.Sent;
import dev.squirrelmq.chaos.history.History.Sink;
import dev.squirrelmq.chaos.history.History.Tick;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds a finished history against every {@link Rule}. */
public final class Checker {
  /** Far longer than any wait in calm running, and shorter than a turn behind the stuck backlog. */
  private static final long STARVED = 30_000;

  private record Owed(Sink sink, int number) {}

  private record Lane(Sink sink, String orderKey) {}

  private final History history;
  private final Timeline timeline;
  private final Map<Integer, Sent> sent = new HashMap<>();
  private final Map<Owed, Long> acked = new HashMap<>();
  private final Map<Integer, String> ids = new HashMap<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<Owed, Integer> firstSeen = new HashMap<>();
  private final Map<Owed, Integer> firstTaken = new HashMap<>();
  private final Map<Owed, Long> lastTakenAt = new HashMap<>();
  private final List<Violation> violations = new ArrayList<>();
  private long duplicates;

  private Checker(History history) {
    this.history = history;
    this.timeline = new Timeline(history.disturbances());
  }

  public static Verdict check(History history) {
    return new Checker(history).verdict();
  }

  private Verdict verdict() {
    for (Sent message : history.sent()) {
      sent.put(message.number(), message);
      message.ids().forEach(id -> checkId(message.number(), id));
    }
    for (Ack ack : history.acks()) {
      acked.merge(new Owed(ack.sink(), ack.number()), ack.at(), Math::min);
    }
    for (int position = 0; position < history.arrivals().size(); position++) {
      checkArrival(history.arrivals().get(position), position);
    }
    history.sent().forEach(this::checkOutcome);
    checkOrder();
    history.schedules().forEach(this::checkTicks);
    for (Peek peek : history.peeks()) {
      if (peek.status() != 403 && peek.status() != 404) {
        broke(Rule.NO_PEEKING, -1, peek.toString());
      }
    }
    history.surprises().forEach(surprise -> broke(Rule.NO_SURPRISES, -1, surprise));
    return new Verdict(firstTaken.size(), duplicates, List.copyOf(violations));
  }

  private void checkArrival(Arrival arrival, int position) {
    Sent message = sent.get(arrival.number());
    if (message == null || message.checksum() != arrival.checksum()) {
      broke(Rule.SAME_BYTES, arrival, "nobody sent these bytes");
      return;
    }
    if (!message.owedTo().contains(arrival.sink())) {
      broke(Rule.NO_STRAYS, arrival, "it was for " + message.owedTo());
    }
    if (message.fate() == Fate.CANCELLED) {
      broke(Rule.NOT_AFTER_CANCEL, arrival, "its cancel had succeeded");
    }
    if (message.fate() == Fate.ROLLED_BACK) {
      broke(Rule.ONLY_IF_COMMITTED, arrival, "its transaction was rolled back");
    }
    checkId(arrival.number(), arrival.id());
    var owed = new Owed(arrival.sink(), arrival.number());
    if (firstSeen.putIfAbsent(owed, position) == null) {
      checkTiming(message, arrival);
    }
    checkRepeat(owed, arrival);
    if (arrival.taken()) {
      firstTaken.putIfAbsent(owed, position);
      lastTakenAt.put(owed, arrival.at());
    }
  }

  private void checkId(int number, String id) {
    String known = ids.putIfAbsent(number, id);
    if (known != null && !known.equals(id)) {
      broke(Rule.ONE_ID, number, "it is both " + known + " and " + id);
    }
    Integer owner = numbers.putIfAbsent(id, number);
    if (owner != null && owner != number) {
      broke(Rule.ONE_ID, number, "its id " + id + " is also that of message " + owner);
    }
  }

  private void checkTiming(Sent message, Arrival arrival) {
    long wait = arrival.at() - message.notBefore();
    if (wait < 0 && -wait > timeline.clockSlack(message.sentAt(), arrival.at())) {
      broke(Rule.NOT_EARLY, arrival, -wait + " ms early");
    }
    if (wait > STARVED
        && message.orderKey() == null
        && timeline.longestCalm(message.notBefore(), arrival.at()) > STARVED) {
      broke(Rule.NO_STARVING, arrival, "it waited " + wait + " ms");
    }
  }

  private void checkRepeat(Owed owed, Arrival arrival) {
    Long takenAt = lastTakenAt.get(owed);
    if (takenAt == null) {
      return;
    }
    duplicates++;
    if (!timeline.excusesRepeat(takenAt, arrival.at())) {
      broke(Rule.NO_REPEAT_WITHOUT_FAULT, arrival, "taken at " + Instant.ofEpochMilli(takenAt));
    }
    long ackedAt = acked.getOrDefault(owed, Long.MAX_VALUE);
    if (arrival.askedAt() > ackedAt) {
      broke(Rule.NO_REPEAT_AFTER_ACK, arrival, "acknowledged at " + Instant.ofEpochMilli(ackedAt));
    }
  }

  private void checkOutcome(Sent message) {
    boolean accepted = message.fate() == Fate.ACCEPTED;
    int effects = history.effects().getOrDefault(message.number(), 0);
    if (message.fate() == Fate.ROLLED_BACK && effects > 0) {
      broke(Rule.ONLY_IF_COMMITTED, message.number(), "it was rolled back, and took effect");
    }
    for (Sink sink : message.owedTo()) {
      if (accepted && !firstTaken.containsKey(new Owed(sink, message.number()))) {
        broke(Rule.NOTHING_LOST, message.number(), sink + " never took it: " + message);
      }
      if (accepted && sink.throughInbox() && effects != 1) {
        broke(Rule.EXACTLY_ONCE, message.number(), "it took effect " + effects + " times");
      }
    }
  }

  private void checkOrder() {
    Map<Lane, Integer> previous = new HashMap<>();
    List<Sent> ordered =
        history.sent().stream()
            .filter(message -> message.fate() == Fate.ACCEPTED && message.orderKey() != null)
            .sorted(Comparator.comparingInt(Sent::number))
            .toList();
    for (Sent message : ordered) {
      for (Sink sink : message.owedTo()) {
        var lane = new Lane(sink, requireNonNull(message.orderKey()));
        Integer before = previous.put(lane, message.number());
        Integer seen = firstSeen.get(new Owed(sink, message.number()));
        if (before != null
            && seen != null
            && seen < firstTaken.getOrDefault(new Owed(sink, before), Integer.MAX_VALUE)) {
          broke(Rule.IN_ORDER, history.arrivals().get(seen), "ahead of message " + before);
        }
      }
    }
  }

  private void checkTicks(Schedule schedule) {
    Map<Long, String> idsByTime = new HashMap<>();
    for (Tick tick : schedule.ticks()) {
      String known = idsByTime.putIfAbsent(tick.scheduledFor(), tick.id());
      if (known != null && !known.equals(tick.id())) {
        broke(
            Rule.NO_TICK_TWICE,
            schedule,
            tick.scheduledFor(),
            "it is both " + known + " and " + tick.id());
      }
    }
    if (schedule.missed().equals("all")) {
      for (long time = schedule.first(); time <= schedule.until(); time += 1000) {
        if (!idsByTime.containsKey(time)) {
          broke(Rule.NO_TICK_MISSING, schedule, time, "it never arrived");
        }
      }
    }
  }

  private void broke(Rule rule, Schedule schedule, long tick, String why) {
    broke(
        rule,
        -1,
        "the tick %s under missed: %s: %s"
            .formatted(Instant.ofEpochMilli(tick), schedule.missed(), why));
  }

  private void broke(Rule rule, Arrival arrival, String why) {
    String at = Instant.ofEpochMilli(arrival.at()).toString();
    broke(rule, arrival.number(), "reached %s at %s: %s".formatted(arrival.sink(), at, why));
  }

  private void broke(Rule rule, int number, String evidence) {
    violations.add(new Violation(rule, number, evidence));
  }
}
