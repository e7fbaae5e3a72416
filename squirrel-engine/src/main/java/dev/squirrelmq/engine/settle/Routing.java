package dev.squirrelmq.engine.settle;

import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.store.DeliveryKey;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.StoredMessage;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.store.Tries;
import dev.squirrelmq.engine.store.WholeMessage;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns messages that are due into pending deliveries. */
public final class Routing {
  /** Past this many deliveries, a transaction writes them out rather than hold them in memory. */
  private static final int HELD_DELIVERIES = 10_000;

  private final Ledger ledger;
  private long opened;

  private Routing(Ledger ledger) {
    this.ledger = ledger;
  }

  public static Routing of(Ledger ledger) {
    return ledger.part(Routing.class, Routing::new);
  }

  /** Opens a delivery for each receiver. With the body at hand, they can be sent without a read. */
  public void route(
      StoredMessage message, @Nullable WholeMessage atHand, List<SubscriptionRow> receivers) {
    WholeMessage whole = opened >= HELD_DELIVERIES ? null : atHand;
    for (SubscriptionRow subscription : receivers) {
      open(subscription, message, message.deliverAt(), expiry(subscription, message), whole);
    }
  }

  /** Opens a delivery of a kept message, without a time to live. */
  public void replay(SubscriptionRow subscription, StoredMessage message) {
    open(subscription, message, ledger.now(), Pending.NEVER, null);
  }

  private void open(
      SubscriptionRow subscription,
      StoredMessage message,
      long owedSince,
      long expiresAt,
      @Nullable WholeMessage whole) {
    DeliveryKey key = new DeliveryKey(subscription.id(), message.id());
    new Transitions(ledger, subscription)
        .open(
            Pending.ready(
                key, Tries.NONE, owedSince, expiresAt, message.orderKey(), message.weight()),
            whole);
    ledger.tally(subscription.id()).countRouted();
    if (++opened % HELD_DELIVERIES == 0) {
      OrderLines.of(ledger).finish();
      ledger.spill();
    }
  }

  private static long expiry(SubscriptionRow subscription, StoredMessage message) {
    Duration limit = subscription.settings().ttl();
    long byMessage = message.ttl() == null ? Pending.NEVER : message.deliverAt() + message.ttl();
    return limit == null ? byMessage : Math.min(byMessage, message.deliverAt() + limit.toMillis());
  }
}
