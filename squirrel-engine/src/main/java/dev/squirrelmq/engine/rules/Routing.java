package dev.squirrelmq.engine.rules;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tries;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns messages that are due into pending deliveries. */
public final class Routing {
  /** Past this many deliveries, a transaction writes them out rather than hold them in memory. */
  private static final int HELD_DELIVERIES = 10_000;

  private final AppTransaction tx;
  private long opened;

  private Routing(AppTransaction tx) {
    this.tx = tx;
  }

  public static Routing of(AppTransaction tx) {
    return tx.part(Routing.class, Routing::new);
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
    open(subscription, message, tx.now(), Pending.NEVER, null);
  }

  private void open(
      SubscriptionRow subscription,
      StoredMessage message,
      long owedSince,
      long expiresAt,
      @Nullable WholeMessage whole) {
    DeliveryKey key = new DeliveryKey(subscription.id(), message.id());
    new Transitions(tx, subscription)
        .open(
            Pending.ready(
                key, Tries.NONE, owedSince, expiresAt, message.orderKey(), message.weight()),
            whole);
    tx.changes(subscription.id()).countRouted();
    if (++opened % HELD_DELIVERIES == 0) {
      OrderKeyQueues.of(tx).finish();
      tx.spill();
    }
  }

  private static long expiry(SubscriptionRow subscription, StoredMessage message) {
    Duration limit = subscription.settings().ttl();
    long byMessage = message.ttl() == null ? Pending.NEVER : message.deliverAt() + message.ttl();
    return limit == null ? byMessage : Math.min(byMessage, message.deliverAt() + limit.toMillis());
  }
}
