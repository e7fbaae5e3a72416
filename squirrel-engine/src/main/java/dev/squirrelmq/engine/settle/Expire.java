package dev.squirrelmq.engine.settle;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.PendingTable;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.transport.Outcome;
import java.util.List;
import java.util.OptionalInt;

/**
 * Ends the leases and times to live of a subscription that have run out, and tells when to return.
 */
public record Expire(long subscriptionId) implements Work<Long> {
  private static final int CHUNK = 500;
  private static final Outcome.Failed LEASE_OVER =
      new Outcome.Failed(Outcome.Kind.REFUSED, "the lease ran out");

  @Override
  public long cost() {
    return CHUNK * ROW / 8;
  }

  @Override
  public Long run(Ledger ledger) {
    SubscriptionRow subscription = ledger.app().subscription(subscriptionId);
    OptionalInt underWay =
        subscription == null ? OptionalInt.empty() : ledger.inFlight().count(subscription);
    if (subscription == null || underWay.isEmpty()) {
      return Pending.NEVER;
    }
    if (subscription.settings().maxBacklog() != null) {
      Overflow.of(ledger).check(subscriptionId);
    }
    Transitions transitions = new Transitions(ledger, subscription);
    PendingTable table = ledger.tables().pending();
    int limit = CHUNK + underWay.getAsInt();
    List<Pending> alarmed =
        ledger.pending().found(table.alarmed(subscriptionId, ledger.now(), limit));
    long next =
        alarmed.size() == limit ? ledger.now() : table.nextAlarm(subscriptionId, ledger.now());
    for (Pending delivery : alarmed) {
      if (transitions.hasKilledEnough()) {
        return ledger.now();
      }
      if (delivery.stage() == Pending.Stage.LEASED) {
        transitions.fail(
            delivery, Verdict.Timing.since(delivery, delivery.until()), LEASE_OVER, null);
      } else if (ledger.inFlight().holdBack(delivery.key())) {
        transitions.kill(delivery, DeadReason.EXPIRED);
      }
    }
    return next;
  }
}
