package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Published;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * What the engine offers a connector. No method blocks; failures are {@code SquirrelException}s.
 */
public interface ConnectorHost {
  /**
   * Publishes a message that came in, and completes once it is durable. Calls made one after the
   * other are routed in that order. A failure with a {@code retryAfter} is worth repeating; any
   * other is final.
   *
   * @param publisher the name that the trace shows. Idempotency keys are shared by all that comes
   *     in through connectors to one app
   */
  CompletableFuture<Published> publish(String app, String publisher, Envelope envelope);

  /** The same, and keeps the form that the message came in for {@link Original}. */
  CompletableFuture<Published> publish(String app, String publisher, Inbound message);

  /** The same for several messages, of which all are stored or none. */
  CompletableFuture<List<Published>> publishAll(
      String app, String publisher, List<Inbound> messages);

  /** Shows a source's latest trouble as its {@code lastRefusal}. Each call is a write. */
  void refused(String app, String source, SquirrelException cause);

  /**
   * Records that a consumer gave a delivery back, as a failed attempt, and completes once that is
   * durable. An outdated or unknown receipt changes nothing.
   */
  CompletableFuture<Void> returned(String app, String receipt, String error);

  /**
   * Sends again what has awaited a receipt for at least {@code age}, because the broker has lost
   * it.
   */
  CompletableFuture<Void> resend(String app, String subscription, Duration age);

  /** Takes a former source out of the layout, now that the connector has undone it. */
  CompletableFuture<Void> undone(String app, Source former);

  /** The same for every node on one store, and different for each store. */
  String installation();

  /** The largest body that a message may have, in bytes. */
  int maxBodySize();
}
