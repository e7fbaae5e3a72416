package dev.squirrelmq.engine.dispatch;

import dev.squirrelmq.Rules;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.commit.Core;
import dev.squirrelmq.engine.commit.Tally;
import dev.squirrelmq.engine.settle.Expire;
import dev.squirrelmq.engine.settle.Hasten;
import dev.squirrelmq.engine.settle.Verdict;
import dev.squirrelmq.engine.store.Counter;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.StoreException;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.store.Tables;
import dev.squirrelmq.engine.time.Errand;
import dev.squirrelmq.engine.time.Then;
import dev.squirrelmq.engine.time.Timeline;
import dev.squirrelmq.engine.transport.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subscription on the node that owns it. It keeps the subscription's slots filled, within its
 * rate and its health, and watches its leases and times to live. An idle lane has no thread, timer
 * or query.
 */
final class Lane {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);
  private static final Duration BROKER_WAIT = Duration.ofSeconds(1);
  private static final Duration READ_WAIT = Duration.ofMillis(100);

  private final Core core;
  private final BooleanSupplier mayOwn;
  private final Budget.Share share;
  private final Window window;
  private final Sender sender;
  private final Errand expiry;
  private final Timeline.Alarm retryAlarm;
  private final Backoff backoff = new Backoff();
  private final Pace pace = new Pace();

  /** The order keys in flight, and whether a delivery was passed over for each. */
  private final Map<String, Boolean> busyKeys = new HashMap<>();

  private SubscriptionRow subscription;
  private boolean active = true;
  private int halts;
  private boolean brokerAway;
  private boolean readsHalted;
  private boolean timerSet;
  private long timerAt;
  private boolean pumping;
  private boolean stirred;

  Lane(
      Targets targets,
      Budget budget,
      BooleanSupplier mayOwn,
      AppView app,
      SubscriptionRow subscription) {
    this.core = targets.core();
    this.mayOwn = mayOwn;
    this.subscription = subscription;
    this.share = budget.share(app.id());
    this.window = new Window(share);
    this.sender = new Sender(targets, app, subscription);
    this.expiry = core.errand(app.id(), new Expire(subscription.id()));
    this.retryAlarm = core.timeline().alarm(this::wake);
    applyLimits();
  }

  synchronized void configure(AppView app, SubscriptionRow changed) {
    if (changed.version() < subscription.version()) {
      return;
    }
    boolean newTarget = !changed.settings().target().equals(subscription.settings().target());
    subscription = changed;
    sender.aimAt(app, changed);
    applyLimits();
    if (newTarget) {
      recover();
    }
    expiry.noLaterThan(0);
    rethink(true);
  }

  /** Takes up the subscription's stored state, which an earlier owner may have left. */
  synchronized void takeUp(Counter counter) {
    if (counter.backingOff() && !backoff.active() && !brokerAway) {
      brokerAway = subscription.settings().target() instanceof TargetSettings.Amqp;
      if (!brokerAway) {
        backoff.start();
      }
    }
    expiry.noLaterThan(0);
    wake();
  }

  synchronized void resume() {
    active = true;
  }

  /** Begins nothing more, and tells whether all that it began has been stored. */
  synchronized boolean suspend() {
    active = false;
    window.clear();
    retryAlarm.cancel();
    expiry.cancel();
    sender.close();
    return window.underWay() == 0;
  }

  synchronized void committed(Tally tally) {
    tally.changed().forEach(window::withdraw);
    if (!subscription.isPull()) {
      tally.offers().forEach(window::offer);
    }
    if (tally.urged()) {
      backoff.probeNow();
    }
    alarmAt(tally.alarmAt());
    dueAt(tally.dueAt());
  }

  synchronized void dueAt(long time) {
    if (time <= core.store().now()) {
      window.fallBehind();
    } else if (active && !subscription.isPull()) {
      retryAlarm.noLaterThan(time);
    }
    pump();
  }

  synchronized void alarmAt(long time) {
    if (active) {
      expiry.noLaterThan(time);
    }
  }

  /** Drops what was read ahead, and starts again from the store. */
  synchronized void rethink(boolean probeNow) {
    window.clear();
    if (probeNow) {
      backoff.probeNow();
    }
    pump();
  }

  synchronized OptionalInt underWay() {
    return active ? OptionalInt.of(window.underWay()) : OptionalInt.empty();
  }

  synchronized boolean holdBack(long messageId) {
    return window.withdraw(messageId);
  }

  private void wake() {
    dueAt(0);
  }

  private void applyLimits() {
    window.setConcurrency(subscription.settings().concurrency());
    pace.setRate(subscription.settings().ratePerSecond());
    if (subscription.paused()) {
      window.clear();
    }
  }

  private boolean mayStart() {
    return active
        && halts == 0
        && !subscription.paused()
        && !subscription.isPull()
        && mayOwn.getAsBoolean();
  }

  /**
   * A target or a read may answer at once, which comes back here; the outer call then goes round.
   */
  private void pump() {
    stirred = true;
    if (pumping) {
      return;
    }
    pumping = true;
    try {
      while (stirred) {
        stirred = false;
        fillSlots();
        if (mayStart() && backoff.active()) {
          probeIfDue();
        } else if (mayStart() && !readsHalted && window.wantsRead()) {
          read();
        }
      }
    } finally {
      pumping = false;
    }
  }

  private void fillSlots() {
    for (Tally.Offer next = window.next();
        next != null && window.hasSlot() && mayStart() && !backoff.active();
        next = window.next()) {
      Pending delivery = next.delivery();
      // A key's next delivery is ready while the last is in flight only if that one was discarded.
      boolean keyBusy =
          delivery.orderKey() != null && busyKeys.replace(delivery.orderKey(), true) != null;
      if (keyBusy || delivery.expiresAt() <= core.store().now()) {
        window.withdraw(delivery.key().messageId());
      } else if (!pumpIn(pace.nanosUntilNext())) {
        send(next, false);
      } else {
        return;
      }
    }
  }

  private void send(Tally.Offer offer, boolean probe) {
    Pending delivery = offer.delivery();
    TargetSettings sentTo = subscription.settings().target();
    pace.count();
    window.begin(delivery);
    if (delivery.orderKey() != null) {
      busyKeys.put(delivery.orderKey(), false);
    }
    sender.send(offer, sent -> replied(delivery, sentTo, probe, sent));
  }

  /** The slot is free at once; the delivery stays under way until its outcome is stored. */
  private synchronized void replied(
      Pending delivery, TargetSettings sentTo, boolean probe, Verdict.Sent sent) {
    window.replied(delivery);
    if (delivery.orderKey() != null && Boolean.TRUE.equals(busyKeys.remove(delivery.orderKey()))) {
      window.fallBehind();
    }
    if (probe) {
      backoff.endProbe();
    }
    Outcome outcome = sent.outcome();
    boolean free =
        outcome instanceof Outcome.Gone
            || outcome instanceof Outcome.Unavailable
            || (backoff.active() && saysDown(outcome));
    if (free) {
      window.end(delivery.key().messageId());
      window.fallBehind();
      alarmAt(delivery.expiresAt());
    } else {
      sender.settle(delivery, sent, () -> settled(delivery));
    }
    if (sentTo.equals(subscription.settings().target())) {
      judgeHealth(outcome);
    }
    pump();
  }

  private synchronized void settled(Pending delivery) {
    window.end(delivery.key().messageId());
    pump();
  }

  private void judgeHealth(Outcome outcome) {
    if (outcome instanceof Outcome.Unavailable unavailable) {
      if (halts == 0) {
        brokerAway = true;
        sender.report(true, unavailable.error());
        core.threads().later(BROKER_WAIT, halt());
      }
    } else if (outcome instanceof Outcome.Failed failure && saysDown(failure)) {
      if (backoff.countFailure()) {
        LOG.warn(
            "Subscription {} is backing off: {}",
            subscription.name(),
            Rules.quote(failure.error()));
        window.clear();
      }
      if (backoff.active()) {
        sender.report(true, failure.error());
      }
    } else {
      if (outcome instanceof Outcome.Gone gone && halts == 0) {
        sender.pause(gone.error(), halt());
      }
      recover();
    }
  }

  private static boolean saysDown(Outcome outcome) {
    return outcome instanceof Outcome.Failed failure && failure.kind() == Outcome.Kind.DOWN;
  }

  private void recover() {
    if (backoff.end() || brokerAway) {
      brokerAway = false;
      window.fallBehind();
      sender.report(false, null);
      SubscriptionRow recovered = subscription;
      sender.store(
          () -> Hasten.all(core, recovered, Pending.Stage.OUTAGE, Pending.NEVER), () -> {});
    }
  }

  /** Starts nothing until the returned action is run. */
  private Runnable halt() {
    halts++;
    window.clear();
    return () -> carryOn(() -> halts--);
  }

  private synchronized void carryOn(Runnable change) {
    change.run();
    pump();
  }

  /** Comes back after a wait, if there is one. */
  private boolean pumpIn(long nanos) {
    long at = System.nanoTime() + nanos;
    if (nanos > 0 && (!timerSet || at - timerAt < -TimeUnit.MILLISECONDS.toNanos(1))) {
      timerSet = true;
      timerAt = at;
      core.threads().later(Duration.ofNanos(nanos), () -> carryOn(() -> timerSet = false));
    }
    return nanos > 0;
  }

  private void read() {
    if (!share.hasRoom()) {
      pumpIn(READ_WAIT.toNanos());
      return;
    }
    Fetch fetch = window.beginRead();
    long id = subscription.id();
    inBackground(
        tables -> fetch.run(tables, id, core.store().now()),
        Fetch.Result.FAILED,
        result -> {
          window.endRead(result);
          if (result.offers().isEmpty() && !result.complete()) {
            // No memory, no store, or only expired deliveries in front: asking again at once would
            // spin.
            readsHalted = true;
            core.threads().later(READ_WAIT, () -> carryOn(() -> readsHalted = false));
          }
          dueAt(result.nextDueAt());
        });
  }

  private void probeIfDue() {
    if (backoff.probing()
        || !window.hasSlot()
        || pumpIn(Math.max(backoff.nanosUntilProbe(), pace.nanosUntilNext()))) {
      return;
    }
    Backoff.Cursor cursor = backoff.beginProbe();
    Set<Long> underWay = window.idsUnderWay();
    long id = subscription.id();
    inBackground(
        tables ->
            Fetch.withBodies(
                tables,
                cursor.pick(tables.pending(), id, underWay, core.store().now()).stream().toList(),
                share),
        List.<Tally.Offer>of(),
        found -> {
          Pending delivery = found.isEmpty() ? null : found.get(0).delivery();
          if (delivery != null
              && backoff.active()
              && mayStart()
              && !busyKeys.containsKey(delivery.orderKey())) {
            backoff.probeWith(delivery.key().messageId());
            send(found.get(0), true);
          } else {
            found.forEach(offer -> share.giveBack(offer.delivery()));
            backoff.endProbe();
          }
        });
  }

  private <T> void inBackground(Function<Tables, T> query, T ifFailed, Consumer<T> then) {
    Then.handle(
        CompletableFuture.supplyAsync(() -> core.store().read(query), core.threads().readers()),
        result -> carryOn(() -> then.accept(result)),
        failure -> {
          if (!(failure instanceof StoreException e && e.outage())) {
            LOG.error("Deliveries could not be read", failure);
          }
          carryOn(() -> then.accept(ifFailed));
        });
  }
}
