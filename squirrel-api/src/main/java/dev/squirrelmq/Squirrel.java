package dev.squirrelmq;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One caller's view of one app. The engine and the remote client both implement it, so code is the
 * same whether Squirrel runs in the process or elsewhere. It is safe for use by many threads.
 *
 * <p>Every refusal is a {@link SquirrelException}. Methods that return a future never block and
 * report refusals through it; do not block in what you chain to one.
 */
public interface Squirrel {
  /** Publishes a payload, and returns once the message is durable. */
  default Published publish(String topic, Object payload) {
    return publish(topic, payload, message -> {});
  }

  /** Publishes a payload with options, such as {@code message -> message.delay(timeout)}. */
  default Published publish(String topic, Object payload, Consumer<Envelope.Builder> options) {
    return publish(envelope(topic, payload, options));
  }

  default Published publish(Envelope envelope) {
    return publishAll(List.of(envelope)).get(0);
  }

  /** Publishes up to 1000 messages, all or none, and answers in the same order. */
  default List<Published> publishAll(List<Envelope> envelopes) {
    return Futures.await(publishAllAsync(envelopes));
  }

  default CompletableFuture<Published> publishAsync(String topic, Object payload) {
    return publishAsync(topic, payload, message -> {});
  }

  default CompletableFuture<Published> publishAsync(
      String topic, Object payload, Consumer<Envelope.Builder> options) {
    return Futures.of(() -> publishAsync(envelope(topic, payload, options)));
  }

  default CompletableFuture<Published> publishAsync(Envelope envelope) {
    return publishAllAsync(List.of(envelope)).thenApply(all -> all.get(0));
  }

  CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes);

  Messages messages();

  Subscriptions subscriptions();

  /** The pull and receipt calls of one subscription. */
  Inlet inlet(String subscription);

  Keys keys();

  Apps apps();

  Sources sources();

  Expressions expressions();

  /** Who the caller is. */
  Identity identity();

  /** Totals over what the caller may see. */
  Overview overview();

  /** Figures over time. A client key gets those of its own subscriptions. */
  History history(HistoryQuery query);

  /** Who changed what, newest first. It is refused to a client key. */
  Page<AuditEntry> audit(AuditQuery query, Paging paging);

  /** What turns payloads into bodies and back. */
  PayloadCodec codec();

  private Envelope envelope(String topic, Object payload, Consumer<Envelope.Builder> options) {
    Body body = payload instanceof Body given ? given : codec().encode(payload);
    Envelope.Builder builder = Envelope.builder(topic, body);
    options.accept(builder);
    return builder.build();
  }
}
