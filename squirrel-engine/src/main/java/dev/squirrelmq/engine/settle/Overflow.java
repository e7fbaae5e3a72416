package dev.squirrelmq.engine.settle;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Tally;
import dev.squirrelmq.engine.store.Counter;
import dev.squirrelmq.engine.store.IdRange;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.SubscriptionRow;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** Holds subscriptions to their {@code maxBacklog}. */
final class Overflow implements Ledger.Deferred {
  private static final int CHUNK = 1000;
  private static final Set<Pending.Stage> WAITING =
      Set.of(Pending.Stage.READY, Pending.Stage.RETRY, Pending.Stage.OUTAGE, Pending.Stage.BLOCKED);

  private final Ledger ledger;
  private final Set<Long> unchecked = new HashSet<>();

  private Overflow(Ledger ledger) {
    this.ledger = ledger;
  }

  static Overflow of(Ledger ledger) {
    return ledger.part(Overflow.class, Overflow::new);
  }

  void check(long subscriptionId) {
    unchecked.add(subscriptionId);
  }

  @Override
  public boolean finish() {
    List<Counter> counters = ledger.openingCounters().find(unchecked);
    unchecked.clear();
    for (Counter counter : counters) {
      SubscriptionRow subscription = ledger.app().subscription(counter.subscriptionId());
      if (subscription != null && subscription.settings().maxBacklog() != null) {
        long excess = ledger.counts(counter).pending() - subscription.settings().maxBacklog();
        if (excess > 0) {
          trim(subscription, excess);
        }
      }
    }
    return !counters.isEmpty();
  }

  private void trim(SubscriptionRow subscription, long excess) {
    Tally tally = ledger.tally(subscription.id());
    OptionalInt underWay = ledger.inFlight().count(subscription);
    if (underWay.isEmpty()) {
      // Only the owner can tell what waits from what is in flight, and its alarm comes back here.
      tally.alarmNoLaterThan(ledger.now());
      return;
    }
    Transitions transitions = new Transitions(ledger, subscription);
    IdRange oldest =
        new IdRange(
            0, Long.MAX_VALUE, (int) Math.min(excess, CHUNK + 1) + underWay.getAsInt(), false);
    int killed = 0;
    for (Pending delivery :
        ledger
            .pending()
            .found(ledger.tables().pending().inStages(subscription.id(), WAITING, oldest))) {
      if (killed == excess) {
        return;
      }
      if (killed == CHUNK || transitions.hasKilledEnough()) {
        tally.alarmNoLaterThan(ledger.now());
        return;
      }
      if (ledger.inFlight().holdBack(delivery.key())) {
        transitions.kill(delivery, DeadReason.OVERFLOW);
        killed++;
      }
    }
  }
}
