package dev.squirrelmq.engine.spi.store;

/**
 * An order key that is in use within a subscription.
 *
 * @param holderId the first message in the queue; its delivery is pending, or dead and blocking
 * @param lastSequence the place of the last delivery in line
 */
public record OrderKey(OrderKey.Name key, long holderId, long lastSequence)
    implements Keyed<OrderKey.Name> {
  /** An order key's text, with the subscription that it orders. */
  public record Name(long subscriptionId, String text) {}
}
