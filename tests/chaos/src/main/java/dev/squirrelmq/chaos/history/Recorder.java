package dev.squirrelmq.chaos.history;

import dev.squirrelmq.chaos.history.History.Ack;
import dev.squirrelmq.chaos.history.History.Arrival;
import dev.squirrelmq.chaos.history.History.Disturbance;
import dev.squirrelmq.chaos.history.History.Fate;
import dev.squirrelmq.chaos.history.History.Peek;
import dev.squirrelmq.chaos.history.History.Schedule;
import dev.squirrelmq.chaos.history.History.Sent;
import dev.squirrelmq.chaos.history.History.Sink;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Collects a history from many threads. */
public final class Recorder {
  private final AtomicInteger numbers = new AtomicInteger();
  private final List<Sent> sent = new ArrayList<>();
  private final List<Arrival> arrivals = new ArrayList<>();
  private final List<Ack> acks = new ArrayList<>();
  private final List<Peek> peeks = new ArrayList<>();
  private final List<Schedule> schedules = new ArrayList<>();
  private final List<Disturbance> disturbances = new ArrayList<>();
  private final List<String> surprises = new ArrayList<>();
  private final Map<Sink, BitSet> owed = new HashMap<>();
  private final Map<Sink, BitSet> taken = new HashMap<>();
  private int accepted;
  private int outstanding;

  public int nextNumber() {
    return numbers.getAndIncrement();
  }

  public synchronized void add(Sent message) {
    sent.add(message);
    if (message.fate() == Fate.ACCEPTED) {
      accepted++;
      for (Sink sink : message.owedTo()) {
        of(owed, sink).set(message.number());
        outstanding += of(taken, sink).get(message.number()) ? 0 : 1;
      }
    }
  }

  public synchronized void add(Arrival arrival) {
    arrivals.add(arrival);
    BitSet done = of(taken, arrival.sink());
    if (arrival.taken() && arrival.number() >= 0 && !done.get(arrival.number())) {
      done.set(arrival.number());
      outstanding -= of(owed, arrival.sink()).get(arrival.number()) ? 1 : 0;
    }
  }

  public synchronized void add(Ack ack) {
    acks.add(ack);
  }

  public synchronized void add(Peek peek) {
    peeks.add(peek);
  }

  public synchronized void add(Schedule schedule) {
    schedules.add(schedule);
  }

  public synchronized void add(Disturbance disturbance) {
    disturbances.add(disturbance);
  }

  public synchronized void surprise(String what) {
    surprises.add(Instant.now() + " " + what);
  }

  public synchronized List<String> surprises() {
    return List.copyOf(surprises);
  }

  public synchronized int accepted() {
    return accepted;
  }

  /** Deliveries that are owed and that no consumer has taken yet. */
  public synchronized int outstanding() {
    return outstanding;
  }

  public synchronized History history(Map<Integer, Integer> effects) {
    return new History(
        List.copyOf(sent),
        List.copyOf(arrivals),
        List.copyOf(acks),
        effects,
        List.copyOf(peeks),
        List.copyOf(schedules),
        List.copyOf(disturbances),
        List.copyOf(surprises));
  }

  private static BitSet of(Map<Sink, BitSet> sets, Sink sink) {
    return sets.computeIfAbsent(sink, unused -> new BitSet());
  }
}
