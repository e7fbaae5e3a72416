package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.BrokerHost;
import dev.squirrelmq.engine.spi.connector.Inbound;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of each message that comes in for one app. */
final class Reception {
  private static final Logger log = LoggerFactory.getLogger(Reception.class);

  /** Allows for the objects of a header. */
  private static final long BYTES_PER_HEADER = 256;

  /** Headers are held as they came, as text, and as they will be stored. */
  private static final long HEADER_COPIES = 3;

  private final String app;
  private final BrokerHost host;
  private final Publisher publisher;
  private final AtomicBoolean warned = new AtomicBoolean();

  Reception(String app, BrokerHost host, Publisher publisher) {
    this.app = app;
    this.host = host;
    this.publisher = publisher;
  }

  /** For what was sent to the exchange {@code squirrel}, or to one that a source taps. */
  Job publish(Arrival arrival, String publishedBy, @Nullable String fallbackTopic) {
    long bytes =
        arrival.size()
            + BYTES_PER_HEADER * arrival.properties().headers().size()
            + HEADER_COPIES * arrival.properties().headerBytes();
    try {
      Inbound message = Envelopes.of(arrival, fallbackTopic, host.maxBodySize());
      return new Job(
          message.envelope().orderKey(), bytes, () -> store(arrival, publishedBy, message));
    } catch (SquirrelException refusal) {
      return new Job(null, bytes, () -> setAside(arrival, refusal.detail()));
    }
  }

  /** For what a queue has dead-lettered. It claims no bytes, so that its reader never waits. */
  Job giveBack(Arrival arrival) {
    Death death = Death.of(arrival);
    if (arrival.properties().header(Headers.RECEIPT) instanceof String receipt
        && !Names.isReadBySquirrel(death.queue())) {
      return new Job(null, 0, () -> host.returned(app, receipt, death.describe()));
    }
    Arrival original = death.original(arrival);
    String error =
        original.exchange().equals(Names.INTAKE_EXCHANGE) && death.reason().equals("expired")
            ? Envelopes.expirationRefusal().detail()
            : "it is no delivery of Squirrel's, and " + death.describe();
    return new Job(null, 0, () -> setAside(original, error));
  }

  /** If this is lost, the source stays in the layout, and a later round says it again. */
  void undone(Source former) {
    var unused = host.undone(app, former);
  }

  private CompletableFuture<Void> store(Arrival arrival, String publishedBy, Inbound message) {
    return Futures.of(() -> host.publish(app, publishedBy, message))
        .thenAccept(published -> {})
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof SquirrelException refusal
                        && refusal.retryAfter() == null
                    ? setAside(arrival, refusal.detail())
                    : CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<Void> setAside(Arrival arrival, String error) {
    if (!warned.getAndSet(true)) {
      log.warn(
          "A message for the app {} goes to the queue {}; further ones are not logged: {}",
          app,
          Names.INVALID_QUEUE,
          error);
    }
    return publishInvalid(arrival, error, arrival.properties().headerBytes())
        .thenAccept(
            result -> {
              if (!(result instanceof Confirmation.Confirmed)) {
                throw new SquirrelException.Unavailable("broker-away", result.toString(), null);
              }
            });
  }

  /** Nobody can publish more headers than one frame holds, so it keeps as many as fit. */
  private CompletableFuture<Confirmation> publishInvalid(
      Arrival arrival, String error, int headerBytes) {
    return publisher
        .publish(Outgoing.invalid(arrival, error, headerBytes))
        .thenCompose(
            result ->
                result instanceof Confirmation.HeadersTooLarge && headerBytes > 0
                    ? publishInvalid(arrival, error, headerBytes / 4 * 3)
                    : CompletableFuture.completedFuture(result));
  }
}
