package dev.squirrelmq.client.listener;

import dev.squirrelmq.Delivery;

/** What a {@link Listener} does with each delivery. Several threads may call it at once. */
@FunctionalInterface
public interface Handler {
  /**
   * Handles one delivery. Returning acknowledges it, unless the listener acknowledges manually;
   * throwing is a failed attempt, which the trace shows and the subscription's policy retries.
   */
  void handle(Delivery delivery, Acknowledgement acknowledgement) throws Exception;

  /** A handler that needs only the payload. */
  @FunctionalInterface
  interface OfPayload<T> {
    void handle(T payload) throws Exception;
  }
}
