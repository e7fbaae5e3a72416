package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.Inbound;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of each message that comes in for one app. */
final class InboundHandler {
  private static final Logger log = LoggerFactory.getLogger(InboundHandler.class);

  /** Allows for the objects of a header. */
  private static final long BYTES_PER_HEADER = 256;

  /** Headers are held as they came, as text, and as they will be stored. */
  private static final long HEADER_COPIES = 3;

  private final String app;
  private final ConnectorHost host;
  private final ConfirmingPublisher publisher;
  private final AtomicBoolean warned = new AtomicBoolean();

  InboundHandler(String app, ConnectorHost host, ConfirmingPublisher publisher) {
    this.app = app;
    this.host = host;
    this.publisher = publisher;
  }

  /** For what was sent to the exchange {@code squirrel}, or to one that a source taps. */
  InboundJob publish(InboundMessage inbound, String publishedBy, Source.Amqp source) {
    long bytes =
        inbound.size()
            + BYTES_PER_HEADER * inbound.properties().headers().size()
            + HEADER_COPIES * inbound.properties().headerBytes();
    try {
      Inbound message = EnvelopeMapper.of(inbound, source, host.maxBodySize());
      return new InboundJob(
          message.envelope().orderKey(),
          inbound.properties().header(Headers.BARRIER) != null,
          bytes,
          () -> store(inbound, publishedBy, message));
    } catch (SquirrelException refusal) {
      return new InboundJob(bytes, () -> setAside(inbound, refusal.detail()));
    }
  }

  /** For what a queue has dead-lettered. It claims no bytes, so that its reader never waits. */
  InboundJob giveBack(InboundMessage inbound) {
    DeathHeader death = DeathHeader.of(inbound);
    if (inbound.properties().header(BrokerHeaders.RECEIPT) instanceof String receipt
        && !BrokerNames.isReadBySquirrel(death.queue())) {
      return new InboundJob(0, () -> host.returned(app, receipt, death.describe()));
    }
    InboundMessage original = death.original(inbound);
    String error =
        original.exchange().equals(BrokerNames.INTAKE_EXCHANGE) && death.reason().equals("expired")
            ? EnvelopeMapper.expirationRefusal().detail()
            : "it is no delivery of Squirrel's, and " + death.describe();
    return new InboundJob(0, () -> setAside(original, error));
  }

  /** If this report is lost, the source stays in the layout, and a later round reports it again. */
  void undone(Source former) {
    var unused = host.undone(app, former);
  }

  private CompletableFuture<Void> store(
      InboundMessage inbound, String publishedBy, Inbound message) {
    return Futures.of(() -> host.publish(app, publishedBy, message))
        .thenAccept(published -> {})
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof SquirrelException refusal
                        && refusal.retryAfter() == null
                    ? setAside(inbound, refusal.detail())
                    : CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<Void> setAside(InboundMessage inbound, String error) {
    if (!warned.getAndSet(true)) {
      log.warn(
          "A message for the app {} goes to the queue {}; further ones are not logged: {}",
          app,
          BrokerNames.INVALID_QUEUE,
          error);
    }
    return publishInvalid(inbound, error, inbound.properties().headerBytes())
        .thenAccept(
            result -> {
              if (!(result instanceof Confirmation.Confirmed)) {
                throw new SquirrelException.Unavailable("broker-away", result.toString(), null);
              }
            });
  }

  /** Nobody can publish more headers than one frame holds, so it keeps as many as fit. */
  private CompletableFuture<Confirmation> publishInvalid(
      InboundMessage inbound, String error, int headerBytes) {
    return publisher
        .publish(OutboundMessage.invalid(inbound, error, headerBytes))
        .thenCompose(
            result ->
                result instanceof Confirmation.HeadersTooLarge && headerBytes > 0
                    ? publishInvalid(inbound, error, headerBytes / 4 * 3)
                    : CompletableFuture.completedFuture(result));
  }
}
