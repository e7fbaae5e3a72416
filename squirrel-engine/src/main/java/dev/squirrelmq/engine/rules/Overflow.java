package dev.squirrelmq.engine.rules;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.SubscriptionChanges;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** Holds subscriptions to their {@code maxBacklog}. */
final class Overflow implements AppTransaction.Deferred {
  private static final int CHUNK = 1000;
  private static final Set<Pending.Stage> WAITING =
      Set.of(Pending.Stage.READY, Pending.Stage.RETRY, Pending.Stage.OUTAGE, Pending.Stage.BLOCKED);

  private final AppTransaction tx;
  private final Set<Long> unchecked = new HashSet<>();

  private Overflow(AppTransaction tx) {
    this.tx = tx;
  }

  static Overflow of(AppTransaction tx) {
    return tx.part(Overflow.class, Overflow::new);
  }

  void check(long subscriptionId) {
    unchecked.add(subscriptionId);
  }

  @Override
  public boolean finish() {
    List<Counter> counters = tx.openingCounters().find(unchecked);
    unchecked.clear();
    for (Counter counter : counters) {
      SubscriptionRow subscription = tx.app().subscription(counter.subscriptionId());
      if (subscription != null && subscription.settings().maxBacklog() != null) {
        long excess = tx.counts(counter).pending() - subscription.settings().maxBacklog();
        if (excess > 0) {
          trim(subscription, excess);
        }
      }
    }
    return !counters.isEmpty();
  }

  private void trim(SubscriptionRow subscription, long excess) {
    SubscriptionChanges changes = tx.changes(subscription.id());
    OptionalInt underWay = tx.inFlight().count(subscription);
    if (underWay.isEmpty()) {
      // Only the owner can tell what waits from what is in flight, and its alarm comes back here.
      changes.alarmNoLaterThan(tx.now());
      return;
    }
    Transitions transitions = new Transitions(tx, subscription);
    IdRange oldest =
        new IdRange(
            0, Long.MAX_VALUE, (int) Math.min(excess, CHUNK + 1) + underWay.getAsInt(), false);
    int killed = 0;
    for (Pending delivery :
        tx.pending().found(tx.tables().pending().inStages(subscription.id(), WAITING, oldest))) {
      if (killed == excess) {
        return;
      }
      if (killed == CHUNK || transitions.hasKilledEnough()) {
        changes.alarmNoLaterThan(tx.now());
        return;
      }
      if (tx.inFlight().holdBack(delivery.key())) {
        transitions.kill(delivery, DeadReason.OVERFLOW);
        killed++;
      }
    }
  }
}
