package dev.squirrelmq.engine.rules;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.List;
import java.util.OptionalInt;

/**
 * Ends the leases and times to live of a subscription that have run out, and trims its backlog. It
 * answers with the time of its next run.
 */
public record ExpireJob(long subscriptionId) implements WriteJob<Long> {
  private static final int CHUNK = 500;
  private static final Outcome.Failed LEASE_OVER =
      new Outcome.Failed(Outcome.Kind.REFUSED, "the lease ran out");

  @Override
  public long cost() {
    return CHUNK * ROW / 8;
  }

  @Override
  public Long run(AppTransaction tx) {
    SubscriptionRow subscription = tx.app().subscription(subscriptionId);
    OptionalInt underWay =
        subscription == null ? OptionalInt.empty() : tx.inFlight().count(subscription);
    if (subscription == null || underWay.isEmpty()) {
      return Pending.NEVER;
    }
    if (subscription.settings().maxBacklog() != null) {
      new Overflow(tx).trim(List.of(subscriptionId));
    }
    Transitions transitions = new Transitions(tx, subscription);

    int limit = CHUNK + underWay.getAsInt();
    List<Pending> alarmed =
        tx.pending()
            .found(
                tx.flushAndQuery(
                    tables -> tables.pending().alarmed(subscriptionId, tx.now(), limit)));
    long next =
        alarmed.size() == limit
            ? tx.now()
            : tx.flushAndQuery(tables -> tables.pending().nextAlarm(subscriptionId, tx.now()));
    for (Pending delivery : alarmed) {
      if (transitions.hasKilledEnough()) {
        return tx.now();
      }
      if (delivery.stage() == Pending.Stage.LEASED) {
        transitions.fail(
            delivery, Settlement.Timing.since(delivery, delivery.until()), LEASE_OVER, null);
      } else if (tx.inFlight().holdBack(delivery.key())) {
        transitions.kill(delivery, DeadReason.EXPIRED);
      }
    }
    return next;
  }
}
