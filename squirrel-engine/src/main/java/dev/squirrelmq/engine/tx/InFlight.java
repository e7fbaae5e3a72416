package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.OptionalInt;

/** Attempts in flight are not stored, so the rules must ask the node that makes them. */
public interface InFlight {
  /** How many of a subscription's deliveries are under way; empty if another node would know. */
  OptionalInt count(SubscriptionRow subscription);

  /** Keeps a delivery from being sent, unless it is too late for that. */
  boolean holdBack(DeliveryKey key);

  /** Called after each transaction of an app and its events, whether it was committed or not. */
  void transactionEnded(long appId);
}
