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
  private Routing() {}

  /**
   * Opens a delivery for each receiver. With the whole message, they can be sent without a read.
   */
  static void route(
      AppTransaction tx,
      StoredMessage message,
      @Nullable WholeMessage whole,
      List<SubscriptionRow> receivers) {
    for (SubscriptionRow subscription : receivers) {
      open(
          new Transitions(tx, subscription),
          message,
          message.deliverAt(),
          expiry(subscription, message),
          whole);
    }
  }

  /** Opens a delivery of a kept message, without a time to live. */
  public static void replay(Transitions transitions, StoredMessage message) {
    open(transitions, message, transitions.tx().now(), Pending.NEVER, null);
  }

  private static void open(
      Transitions transitions,
      StoredMessage message,
      long owedSince,
      long expiresAt,
      @Nullable WholeMessage whole) {
    DeliveryKey key = new DeliveryKey(transitions.subscription().id(), message.id());
    transitions.open(
        Pending.ready(key, Tries.NONE, owedSince, expiresAt, message.orderKey(), message.weight()),
        whole);
  }

  private static long expiry(SubscriptionRow subscription, StoredMessage message) {
    Duration limit = subscription.settings().ttl();
    long byMessage = message.ttl() == null ? Pending.NEVER : message.deliverAt() + message.ttl();
    return limit == null ? byMessage : Math.min(byMessage, message.deliverAt() + limit.toMillis());
  }
}
