package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.transport.BrokerHost;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of each message that comes in for one app. */
final class Reception {
  private static final Logger log = LoggerFactory.getLogger(Reception.class);

  /** Allows for the parsed headers, which a frame bounds but which are costly to measure. */
  private static final long BYTES_PER_HEADER = 256;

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
    long bytes = arrival.size() + BYTES_PER_HEADER * arrival.headers().size();
    try {
      Envelope envelope = Envelopes.of(arrival, fallbackTopic, host.maxBodySize());
      return new Job(envelope.orderKey(), bytes, () -> store(arrival, publishedBy, envelope));
    } catch (SquirrelException refusal) {
      return new Job(null, bytes, () -> setAside(arrival, refusal.detail()));
    }
  }

  /** For what a queue has dead-lettered. It claims no bytes, so that its reader never waits. */
  Job giveBack(Arrival arrival) {
    Death death = Death.of(arrival);
    String receipt = Arrival.text(arrival.headers().get(Headers.RECEIPT));
    if (receipt != null && !Names.isReadBySquirrel(death.queue())) {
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

  private CompletableFuture<Void> store(Arrival arrival, String publishedBy, Envelope envelope) {
    return Futures.of(() -> host.publish(app, publishedBy, envelope))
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
    String shortened = error + " (its properties left no room for this header, and were dropped)";
    return publisher
        .publish(Outgoing.invalid(arrival, error))
        .thenCompose(
            result ->
                result instanceof Confirmation.HeadersTooLarge
                    ? publisher.publish(Outgoing.invalid(arrival.withoutProperties(), shortened))
                    : CompletableFuture.completedFuture(result))
        .thenAccept(
            result -> {
              if (!(result instanceof Confirmation.Confirmed)) {
                throw new SquirrelException.Unavailable("broker-away", result.toString(), null);
              }
            });
  }
}
