package dev.squirrelmq.engine.spi.store;

import java.util.List;

/** Names one message owed to one subscription. */
public record DeliveryKey(long subscriptionId, long messageId) {
  public static List<DeliveryKey> all(long subscriptionId, List<Long> messageIds) {
    return messageIds.stream().map(id -> new DeliveryKey(subscriptionId, id)).toList();
  }
}
