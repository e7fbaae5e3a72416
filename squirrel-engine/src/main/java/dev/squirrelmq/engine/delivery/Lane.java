package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.rules.ExpireJob;
import dev.squirrelmq.engine.rules.SettleJob;
import dev.squirrelmq.engine.rules.Settlement;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.Event;
import dev.squirrelmq.engine.tx.Offer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * One subscription on the node that owns it. It keeps the subscription's slots filled, within its
 * rate and its health, and watches its leases and times to live. An idle lane has no thread, timer
 * or query.
 */
final class Lane {
  private static final Duration READ_WAIT = Duration.ofMillis(100);

  private final DeliveryContext core;
  private final BooleanSupplier mayOwn;
  private final Budget.Share share;
  private final Window window;
  private final Sender sender;
  private final Pump pump;
  private final Health health;
  private final RecurringTask expiry;
  private final AlarmClock.Alarm retryAlarm;
  private final Pace pace = new Pace();

  /** The order keys in flight, and whether a delivery was passed over for each. */
  private final Map<String, Boolean> busyKeys = new HashMap<>();

  private SubscriptionRow subscription;
  private boolean active = true;
  private boolean readsHalted;

  Lane(
      Targets targets,
      Budget budget,
      BooleanSupplier mayOwn,
      AppView app,
      SubscriptionRow subscription) {
    this.core = targets.core();
    this.mayOwn = mayOwn;
    this.subscription = subscription;
    this.share =
        budget.share(Access.isClients(app, subscription) ? subscription.ownerId() : app.id());
    this.window = new Window(share);
    this.sender = new Sender(targets, app, subscription);
    this.pump = new Pump(core, this, this::step);
    this.health = new Health(core, sender, window, pump);
    this.expiry =
        new RecurringTask(
            "expiry",
            core.alarms(),
            () -> core.writer().submitBackground(app.id(), new ExpireJob(subscription.id())));
    this.retryAlarm = core.alarms().alarm(() -> dueAt(0));
    applyLimits();
  }

  synchronized void configure(AppView app, SubscriptionRow changed) {
    if (!changed.settings().target().equals(subscription.settings().target())) {
      health.recover(changed);
      // Otherwise a consumer on another node could pull what the old target has received.
      core.writer().hurry();
    }
    subscription = changed;
    sender.aimAt(app, changed);
    applyLimits();
    alarmAt(0);
    rethink(true);
  }

  /** Takes up the subscription's stored state, which an earlier owner may have left. */
  synchronized void takeUp(Counter counter) {
    if (counter.backingOff()) {
      health.inheritBackoff(subscription);
    }
    alarmAt(0);
    dueAt(0);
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

  synchronized void committed(Event.DeliveriesChanged changes) {
    changes.changed().forEach(window::withdraw);
    if (!subscription.isPull()) {
      changes.offers().forEach(window::offer);
    }
    if (changes.urged()) {
      health.backoff().probeNow();
    }
    alarmAt(changes.alarmAt());
    dueAt(changes.dueAt());
  }

  synchronized void dueAt(long time) {
    if (time <= core.store().now()) {
      window.fallBehind();
    } else if (active && !subscription.isPull()) {
      retryAlarm.noLaterThan(time);
    }
    pump.run();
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
      health.backoff().probeNow();
    }
    pump.run();
  }

  synchronized OptionalInt underWay() {
    return active ? OptionalInt.of(window.underWay()) : OptionalInt.empty();
  }

  synchronized boolean holdBack(long messageId) {
    return window.withdraw(messageId);
  }

  private void applyLimits() {
    window.setLimits(
        subscription.settings().concurrency(), subscription.settings().ratePerSecond());
    pace.setRate(subscription.settings().ratePerSecond());
    if (subscription.paused()) {
      window.clear();
    }
  }

  private boolean mayStart() {
    return active
        && !health.halted()
        && !subscription.paused()
        && !subscription.isPull()
        && mayOwn.getAsBoolean();
  }

  private void step() {
    fillSlots();
    if (mayStart() && health.backoff().active()) {
      probeIfDue(health.backoff());
    } else if (mayStart() && !readsHalted && window.wantsRead()) {
      read();
    }
  }

  private void fillSlots() {
    for (Offer next = window.next();
        next != null && window.hasSlot() && mayStart() && !health.backoff().active();
        next = window.next()) {
      Pending delivery = next.delivery();
      // A key's next delivery is ready while the last is in flight only if that one was discarded.
      boolean keyBusy =
          delivery.orderKey() != null && busyKeys.replace(delivery.orderKey(), true) != null;
      if (keyBusy || delivery.expiresAt() <= core.store().now()) {
        window.withdraw(delivery.key().messageId());
      } else if (pump.waits(pace.nanosUntilNext())) {
        return;
      } else {
        send(next, false);
      }
    }
  }

  private void send(Offer offer, boolean probe) {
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
      Pending delivery, TargetSettings sentTo, boolean probe, Settlement.Sent sent) {
    long messageId = delivery.key().messageId();
    window.replied(delivery);
    if (delivery.orderKey() != null && Boolean.TRUE.equals(busyKeys.remove(delivery.orderKey()))) {
      window.fallBehind();
    }
    if (probe) {
      health.backoff().endProbe();
    }
    if (health.isFree(sent.outcome())) {
      window.end(messageId);
      window.fallBehind();
      alarmAt(delivery.expiresAt());
    } else {
      sender.settle(
          new SettleJob(delivery, sent, holdsNothingUp(delivery, sent)),
          pump.after(() -> window.end(messageId)));
    }
    if (sentTo.equals(subscription.settings().target())) {
      health.judge(subscription, sent.outcome());
    }
    pump.run();
  }

  /** One that had to wait under its order key is likely to have others waiting for it. */
  private boolean holdsNothingUp(Pending delivery, Settlement.Sent sent) {
    AppView app = core.catalog().app(subscription.appId());
    return sent.outcome() instanceof Outcome.Delivered
        && delivery.sequence() == 0
        && subscription.settings().maxBacklog() == null
        && app != null
        && app.row().settings().maxPending() == null;
  }

  private void read() {
    if (!share.hasRoom()) {
      // Its own replies give memory back, and bring it here again.
      pump.waits(READ_WAIT.toNanos());
      return;
    }
    Fetch fetch = window.beginRead();
    long id = subscription.id();
    pump.read(
        tables -> fetch.run(tables, id, core.store().now()),
        Fetch.Result.FAILED,
        result -> {
          window.endRead(result);
          if (result.offers().isEmpty() && !result.complete()) {
            haltReads();
          }
          dueAt(result.nextDueAt());
        });
  }

  /**
   * With no memory, no store, or only expired deliveries in front, asking again at once would spin.
   */
  private void haltReads() {
    readsHalted = true;
    core.threads().later(READ_WAIT, pump.after(() -> readsHalted = false));
  }

  private void probeIfDue(Backoff backoff) {
    if (backoff.probing()
        || !window.hasSlot()
        || pump.waits(Math.max(backoff.nanosUntilProbe(), pace.nanosUntilNext()))) {
      return;
    }
    Backoff.Cursor cursor = backoff.beginProbe();
    Set<Long> underWay = window.idsUnderWay();
    long id = subscription.id();
    pump.read(
        tables ->
            Fetch.withBodies(
                tables,
                cursor.pick(tables.pending(), id, underWay, core.store().now()).stream().toList(),
                share),
        List.<Offer>of(),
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
}
