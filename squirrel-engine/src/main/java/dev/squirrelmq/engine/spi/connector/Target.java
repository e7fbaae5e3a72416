package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Delivery;
import java.util.concurrent.CompletionStage;

/** Where one subscription's deliveries go, from the node that owns it. */
public interface Target extends AutoCloseable {
  /**
   * Starts one attempt, without blocking. It is called from any thread, at most {@code concurrency}
   * attempts are open at a time, and every one must complete, normally and in bounded time.
   */
  CompletionStage<Outcome> send(Delivery delivery);

  /**
   * The same for a message that came in from a broker. A target that knows the format sends the
   * message as it came; any other target has all that it needs in the delivery.
   */
  default CompletionStage<Outcome> send(Delivery delivery, Original original) {
    return send(delivery);
  }

  /** Frees what it holds, without blocking. Attempts that are open still run to their outcome. */
  @Override
  void close();
}
