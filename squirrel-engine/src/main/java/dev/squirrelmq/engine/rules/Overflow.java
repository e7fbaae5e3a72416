package dev.squirrelmq.engine.rules;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** Holds subscriptions to their {@code maxBacklog}, by letting their oldest deliveries die. */
record Overflow(AppTransaction tx) {
  private static final int MOST_DEATHS = 1000;

  /**
   * Each subscription costs a query. The others are trimmed by their {@link ExpireJob}, at once.
   */
  private static final int MOST_SUBSCRIPTIONS = 16;

  private static final Set<Pending.Stage> WAITING =
      Set.of(Pending.Stage.READY, Pending.Stage.RETRY, Pending.Stage.OUTAGE, Pending.Stage.BLOCKED);

  void trimGrownBacklogs() {
    List<Long> grown = List.copyOf(tx.deferred().grownBacklogs());
    tx.deferred().grownBacklogs().clear();
    trim(grown);
  }

  void trim(List<Long> subscriptionIds) {
    int trimmed = 0;
    int killed = 0;
    for (Map.Entry<Long, Counter.Counts> counts :
        tx.counters().counts(subscriptionIds).entrySet()) {
      SubscriptionRow subscription = tx.app().subscription(counts.getKey());
      if (subscription == null || subscription.settings().maxBacklog() == null) {
        continue;
      }
      long excess = counts.getValue().screened() - subscription.settings().maxBacklog();
      if (excess > 0 && trimmed++ < MOST_SUBSCRIPTIONS) {
        killed += killOldest(subscription, excess, MOST_DEATHS - killed);
      } else if (excess > 0) {
        continueLater(subscription);
      }
    }
  }

  private int killOldest(SubscriptionRow subscription, long excess, int most) {
    OptionalInt underWay = tx.inFlight().count(subscription);
    if (underWay.isEmpty()) {
      // Only the node that owns the subscription knows which deliveries are in flight.
      continueLater(subscription);
      return 0;
    }
    Transitions transitions = new Transitions(tx, subscription);
    IdRange oldest =
        new IdRange(
            0, Long.MAX_VALUE, (int) Math.min(excess, most + 1) + underWay.getAsInt(), false);
    int killed = 0;
    for (Pending delivery :
        tx.pending()
            .found(
                tx.flushAndQuery(
                    tables -> tables.pending().inStages(subscription.id(), WAITING, oldest)))) {
      if (killed == excess) {
        break;
      }
      if (killed == most || transitions.hasKilledEnough()) {
        continueLater(subscription);
        break;
      }
      if (!delivery.isUnscreened() && tx.inFlight().holdBack(delivery.key())) {
        transitions.kill(delivery, DeadReason.OVERFLOW);
        killed++;
      }
    }
    return killed;
  }

  private void continueLater(SubscriptionRow subscription) {
    tx.changes(subscription.id()).alarmNoLaterThan(tx.now());
  }
}
