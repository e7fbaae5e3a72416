package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.OptionalInt;

/** Pushes in flight are written nowhere, so only their subscription's owner can tell them. */
public interface InFlight {
  /** How many of a subscription's deliveries are under way; empty if another node would know. */
  OptionalInt count(SubscriptionRow subscription);

  /** Keeps a delivery from being sent, unless it is too late for that. */
  boolean holdBack(DeliveryKey key);
}
