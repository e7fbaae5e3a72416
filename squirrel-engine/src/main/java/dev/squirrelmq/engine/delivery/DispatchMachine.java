package dev.squirrelmq.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.rules.OutcomeJob;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.tx.Offer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one subscription sends, and when: within its concurrency, its rate and the health of
 * its receiver. It takes an event and returns commands. It has no thread, clock or I/O, and shares
 * only the memory budget with other subscriptions.
 */
final class DispatchMachine {
  /** Sending stops at this many outcomes that are not stored, because a crash repeats them all. */
  private static final int MOST_UNSTORED = 4096;

  private static final int LEAST_READ_AHEAD = 8;
  private static final int MOST_READ_AHEAD = 2048;
  private static final long READ_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long UNAVAILABLE_RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long NO_TIMER = Long.MAX_VALUE;
  private static final long NOT_GATHERING = -1;

  /** Leaves room for base64 and usual escapes within nginx's default limit of 1 MiB. */
  private static final int BATCH_BYTES = 512 * 1024;

  private final DeliveryBudget.Share memory;
  private final DeliveryBuffer buffer;
  private final CircuitBreaker breaker = new CircuitBreaker();
  private final RateLimiter rate = new RateLimiter();
  private final RecentCount replies = new RecentCount();

  /** The request of each attempt that has no reply yet, by message id. */
  private final Map<Long, Request> inFlight = new HashMap<>();

  /** The order keys in flight. The value says whether a later delivery of the key was skipped. */
  private final Map<String, Boolean> busyKeys = new HashMap<>();

  private Policy policy;
  private boolean active = true;
  private boolean pausing;

  /** Whether the target has been reported as unavailable, and has not answered since. */
  private boolean unavailable;

  /** Whether this node has seen the receiver alive since it acquired the subscription. */
  private boolean seenAlive;

  /** Each request takes a slot. It has one attempt, or a batch of them. */
  private int openRequests;

  private long gatheringSince = NOT_GATHERING;
  private long sendAfter;
  private long readAfter;
  private long timerAt = NO_TIMER;

  DispatchMachine(Policy policy, DeliveryBudget.Share memory) {
    this.policy = policy;
    this.memory = memory;
    this.buffer = new DeliveryBuffer(memory);
    rate.setRate(policy.ratePerSecond());
  }

  List<DispatchCommand> handle(DispatchEvent event, Now now) {
    List<DispatchCommand> out = new ArrayList<>();
    apply(event, now, out);
    advance(now, out);
    return out;
  }

  boolean isActive() {
    return active;
  }

  /** Counts the deliveries that were sent and whose outcomes are not stored yet. */
  int underWay() {
    return buffer.underWay();
  }

  boolean isUnderWay(long messageId) {
    return buffer.isUnderWay(messageId);
  }

  private void apply(DispatchEvent event, Now now, List<DispatchCommand> out) {
    if (event instanceof DispatchEvent.Committed committed) {
      onCommitted(committed, now, out);
    } else if (event instanceof DispatchEvent.Replied replied) {
      onReply(replied, now, out);
    } else if (event instanceof DispatchEvent.OutcomeStored stored) {
      stored.messageIds().forEach(buffer::finish);
    } else if (event instanceof DispatchEvent.OutcomeLost lost) {
      lost.messageIds().forEach(buffer::finish);
      buffer.fallBehind();
    } else if (event instanceof DispatchEvent.ReadFinished read) {
      onRead(read.result(), now, out);
    } else if (event instanceof DispatchEvent.Due due) {
      onDue(due.time(), now, out);
    } else if (event instanceof DispatchEvent.Invalidated invalidated) {
      buffer.clear();
      probeNowIf(invalidated.probeNow());
    } else if (event instanceof DispatchEvent.HeldBack held) {
      buffer.holdBack(held.messageId());
    } else if (event instanceof DispatchEvent.TransactionEnded) {
      buffer.endHolds();
    } else if (event instanceof DispatchEvent.Configured configured) {
      onConfigured(configured.policy(), out);
    } else if (event instanceof DispatchEvent.StoredHealthSeen stored) {
      onStoredHealth(stored.backingOff(), now, out);
    } else if (event instanceof DispatchEvent.Suspended) {
      active = false;
      seenAlive = false;
      buffer.clear();
    } else if (event instanceof DispatchEvent.Resumed) {
      active = true;
    } else if (event instanceof DispatchEvent.PauseStored) {
      pausing = false;
    } else if (event instanceof DispatchEvent.TimerRang && now.nanos() >= timerAt) {
      // Timers are never cancelled. An outdated timer rings too, and must leave timerAt alone.
      timerAt = NO_TIMER;
    }
  }

  private void onCommitted(DispatchEvent.Committed commit, Now now, List<DispatchCommand> out) {
    commit.changed().forEach(buffer::withdraw);
    if (policy.sends()) {
      int capacity = capacity(now);
      commit.offers().forEach(offer -> buffer.offer(offer, capacity));
    }
    probeNowIf(commit.probeNow());
    onDue(commit.dueAt(), now, out);
  }

  private void onDue(long time, Now now, List<DispatchCommand> out) {
    if (time <= now.millis()) {
      buffer.fallBehind();
    } else if (time != Pending.NEVER && active && policy.sends()) {
      out.add(new DispatchCommand.WakeAt(time));
    }
  }

  private void onConfigured(Policy changed, List<DispatchCommand> out) {
    if (!changed.target().equals(policy.target())) {
      recover(out);
    }
    policy = changed;
    rate.setRate(changed.ratePerSecond());
    buffer.clear();
    breaker.probeNow();
  }

  /**
   * Carries on with the back-off of an earlier owner. What this node has seen itself is newer than
   * the store's answer, and corrects it.
   */
  private void onStoredHealth(boolean backingOff, Now now, List<DispatchCommand> out) {
    buffer.fallBehind();
    if (!backingOff || breaker.isOpen() || unavailable) {
      return;
    }
    if (seenAlive) {
      out.add(new DispatchCommand.ReportRecovered());
    } else if (policy.toBroker()) {
      unavailable = true;
    } else {
      breaker.open(now.nanos());
      buffer.clear();
    }
  }

  private void onRead(DeliveryQuery.Result result, Now now, List<DispatchCommand> out) {
    if (buffer.isReadingProbe()) {
      onProbeRead(result, now, out);
      return;
    }
    buffer.endRead(result);
    if (result.offers().isEmpty() && !result.complete()) {
      // Memory is short, the read failed, or it found only expired deliveries. Try again later.
      readAfter = now.nanos() + READ_RETRY_NANOS;
    }
    onDue(result.nextDueAt(), now, out);
  }

  private void onProbeRead(DeliveryQuery.Result result, Now now, List<DispatchCommand> out) {
    Offer probe = buffer.endProbeRead(result);
    if (probe != null && breaker.isOpen() && maySend(now) && canGo(probe.delivery(), now)) {
      breaker.probeWith(probe.delivery().key().messageId());
      begin(probe.delivery(), new Request(policy.target(), true), now);
      send(List.of(probe), out);
    } else if (probe == null && !result.offers().isEmpty()) {
      // The delivery was changed during the read. Another one is read at once.
      breaker.cancelProbe();
    } else {
      if (probe != null) {
        memory.giveBack(probe.delivery());
      }
      breaker.endProbe(now.nanos());
    }
  }

  /** The slot is free at once. The deliveries stay under way until their outcomes are stored. */
  private void onReply(DispatchEvent.Replied reply, Now now, List<DispatchCommand> out) {
    OutcomeJob.Attempt first = reply.attempts().get(0);
    Request request = requireNonNull(inFlight.get(first.delivery().key().messageId()));
    openRequests--;
    if (request.probe()) {
      breaker.endProbe(now.nanos());
    }
    List<OutcomeJob.Attempt> counted = new ArrayList<>(reply.attempts().size());
    for (OutcomeJob.Attempt attempt : reply.attempts()) {
      Pending delivery = attempt.delivery();
      end(delivery, now);
      if (costsNoAttempt(attempt.outcome())) {
        buffer.finish(delivery.key().messageId());
        buffer.fallBehind();
        // Its time to live may have ended meanwhile, because expiry skips deliveries in flight.
        out.add(new DispatchCommand.CheckExpiryAt(delivery.expiresAt()));
      } else {
        counted.add(attempt);
      }
    }
    if (!counted.isEmpty()) {
      out.add(new DispatchCommand.StoreOutcome(counted, reply.timing()));
    }
    // A batch is one sign of the receiver's health, however many deliveries it has.
    if (request.target().equals(policy.target())
        && !(first.outcome() instanceof Outcome.Recalled)) {
      updateHealth(first.delivery().key(), first.outcome(), now, out);
    }
  }

  private void end(Pending delivery, Now now) {
    inFlight.remove(delivery.key().messageId());
    memory.giveBack(delivery);
    replies.count(now.nanos());
    if (delivery.orderKey() != null && Boolean.TRUE.equals(busyKeys.remove(delivery.orderKey()))) {
      buffer.endSkips();
    }
  }

  private boolean costsNoAttempt(Outcome outcome) {
    return outcome instanceof Outcome.Gone
        || outcome instanceof Outcome.Unavailable
        || outcome instanceof Outcome.Recalled
        || (breaker.isOpen() && saysDown(outcome));
  }

  private void updateHealth(DeliveryKey key, Outcome outcome, Now now, List<DispatchCommand> out) {
    if (outcome instanceof Outcome.Unavailable away) {
      if (now.nanos() >= sendAfter) {
        unavailable = true;
        sendAfter = now.nanos() + UNAVAILABLE_RETRY_NANOS;
        buffer.clear();
        out.add(new DispatchCommand.ReportDown(key, away.error(), false));
      }
    } else if (outcome instanceof Outcome.Failed failure && saysDown(failure)) {
      boolean opened = breaker.countFailure(now.nanos());
      if (opened) {
        buffer.clear();
      }
      if (breaker.isOpen()) {
        out.add(new DispatchCommand.ReportDown(key, failure.error(), opened));
      }
    } else {
      if (outcome instanceof Outcome.Gone gone && !pausing) {
        pausing = true;
        buffer.clear();
        out.add(new DispatchCommand.Pause(key, gone.error()));
      }
      recover(out);
    }
  }

  private void recover(List<DispatchCommand> out) {
    if (breaker.isOpen() || unavailable) {
      buffer.fallBehind();
      out.add(new DispatchCommand.ReportRecovered());
    }
    breaker.close();
    unavailable = false;
    seenAlive = active;
  }

  private void probeNowIf(boolean wanted) {
    if (wanted) {
      breaker.probeNow();
    }
  }

  /** Starts whatever the present state allows. It runs after every event. */
  private void advance(Now now, List<DispatchCommand> out) {
    if (!maySend(now)) {
      if (active && policy.sends()) {
        waitsUntil(sendAfter, now, out);
      }
    } else if (breaker.isOpen()) {
      readProbeIfDue(now, out);
    } else {
      fillSlots(now, out);
      readIfBehind(now, out);
    }
  }

  private boolean maySend(Now now) {
    return active && policy.sends() && !pausing && now.owner() && now.nanos() >= sendAfter;
  }

  private void fillSlots(Now now, List<DispatchCommand> out) {
    while (isGathered(now, out) && hasSlot() && !waitsUntil(rate.nextAt(), now, out)) {
      List<Offer> offers = beginRequest(now);
      if (!offers.isEmpty()) {
        send(offers, out);
      }
    }
  }

  private void send(List<Offer> offers, List<DispatchCommand> out) {
    openRequests++;
    out.add(new DispatchCommand.Send(offers));
  }

  /** Whether enough deliveries wait for a request, or have waited long enough. */
  private boolean isGathered(Now now, List<DispatchCommand> out) {
    Offer first = buffer.peek();
    TargetSettings.Batch batch = policy.target().batch();
    if (first == null || batch == null) {
      gatheringSince = NOT_GATHERING;
      return first != null;
    }
    if (gatheringSince == NOT_GATHERING) {
      gatheringSince = now.nanos();
    }
    // A busy order key would otherwise pay the wait for each of its deliveries.
    boolean queuedUnderKey = first.delivery().sequence() != 0;
    return queuedUnderKey
        || buffer.waiting() >= policy.perRequest()
        || buffer.waitingWeight() >= BATCH_BYTES
        || !waitsUntil(gatheringSince + batch.maxWait().toNanos(), now, out);
  }

  private List<Offer> beginRequest(Now now) {
    Request request = new Request(policy.target(), false);
    List<Offer> offers = new ArrayList<>();
    long bytes = 0;
    for (Offer next = buffer.peek();
        next != null && offers.size() < policy.perRequest();
        next = buffer.peek()) {
      Pending delivery = next.delivery();
      if (busyKeys.containsKey(delivery.orderKey())) {
        busyKeys.put(delivery.orderKey(), true);
        buffer.skip(delivery.key().messageId());
      } else if (delivery.expiresAt() <= now.millis()) {
        buffer.withdraw(delivery.key().messageId());
      } else if (!offers.isEmpty() && bytes + delivery.weight() > BATCH_BYTES) {
        break;
      } else {
        begin(delivery, request, now);
        offers.add(next);
        bytes += delivery.weight();
      }
    }
    return offers;
  }

  /**
   * Discarding a delivery in flight frees its order key in the store, but the next must still wait.
   */
  private boolean canGo(Pending delivery, Now now) {
    return delivery.expiresAt() > now.millis() && !busyKeys.containsKey(delivery.orderKey());
  }

  private void begin(Pending delivery, Request request, Now now) {
    rate.count(now.nanos());
    buffer.begin(delivery);
    inFlight.put(delivery.key().messageId(), request);
    if (delivery.orderKey() != null) {
      busyKeys.put(delivery.orderKey(), false);
    }
  }

  private void readIfBehind(Now now, List<DispatchCommand> out) {
    int capacity = capacity(now);
    // Under a rate limit, a quarter of the capacity is too little to fill a batch.
    int lowMark = Math.max(capacity / 4, policy.perRequest() - 1);
    if (!buffer.wantsRead(lowMark) || waitsUntil(readAfter, now, out)) {
      return;
    }
    if (memory.hasRoom()) {
      out.add(new DispatchCommand.Read(buffer.beginRead(capacity)));
    } else {
      waitsUntil(now.nanos() + READ_RETRY_NANOS, now, out);
    }
  }

  private void readProbeIfDue(Now now, List<DispatchCommand> out) {
    if (!breaker.isProbing()
        && !buffer.isReading()
        && hasSlot()
        && !waitsUntil(Math.max(breaker.probeAt(), rate.nextAt()), now, out)) {
      out.add(new DispatchCommand.Read(buffer.beginProbeRead(breaker.beginProbe(now.nanos()))));
    }
  }

  private boolean hasSlot() {
    return openRequests < policy.concurrency() && underWay() - inFlight.size() < MOST_UNSTORED;
  }

  /**
   * How many deliveries may wait in memory: enough for the free slots and for a moment's work at
   * the present rate. A subscription that is stuck therefore holds little.
   */
  private int capacity(Now now) {
    int freeSlots = Math.max(0, policy.concurrency() - openRequests);
    // A read begins when a quarter is left, and that quarter must fill a batch.
    int least = Math.max(LEAST_READ_AHEAD, 4 * policy.perRequest());
    int useful =
        freeSlots + Math.max(least, Math.min(least + replies.lately(now.nanos()), MOST_READ_AHEAD));
    Double perSecond = policy.ratePerSecond();
    return perSecond == null ? useful : Math.min(useful, (int) Math.ceil(perSecond));
  }

  /** Tells whether a time is still to come, and if so makes sure that a timer rings by then. */
  private boolean waitsUntil(long nanos, Now now, List<DispatchCommand> out) {
    if (nanos <= now.nanos()) {
      return false;
    }
    if (nanos < timerAt) {
      timerAt = nanos;
      out.add(new DispatchCommand.SetTimer(nanos - now.nanos()));
    }
    return true;
  }

  private static boolean saysDown(Outcome outcome) {
    return outcome instanceof Outcome.Failed failure && failure.kind() == Outcome.Kind.DOWN;
  }

  /**
   * The settings that the machine follows.
   *
   * @param sends false for a subscription that is paused or pulled
   */
  record Policy(
      TargetSettings target,
      boolean toBroker,
      boolean sends,
      int concurrency,
      @Nullable Double ratePerSecond) {
    /** The most deliveries in one request: a batch, and no more than a second's worth. */
    int perRequest() {
      TargetSettings.Batch batch = target.batch();
      int most = batch == null ? 1 : batch.max();
      return ratePerSecond == null ? most : Math.min(most, (int) Math.ceil(ratePerSecond));
    }
  }

  /**
   * The moment of an event.
   *
   * @param millis the store's clock, for due times and times to live
   * @param nanos a monotonic clock that starts at zero, for waits
   * @param owner whether this node's lease in the cluster still holds
   */
  record Now(long millis, long nanos, boolean owner) {}

  private record Request(TargetSettings target, boolean probe) {}
}
