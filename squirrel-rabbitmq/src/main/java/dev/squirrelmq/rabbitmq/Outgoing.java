package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message on its way to the broker.
 *
 * @param spool has the bytes in place of {@code body}
 */
record Outgoing(
    Destination to,
    String routingKey,
    AMQP.BasicProperties properties,
    Body body,
    @Nullable Spool spool) {
  private static final int PERSISTENT = 2;

  /** An exchange, or with the default exchange a queue. */
  record Destination(String exchange, @Nullable String queue) {}

  static Outgoing delivery(String subscription, TargetSettings.Amqp target, Delivery delivery) {
    Message message = delivery.message();
    AMQP.BasicProperties.Builder properties = new AMQP.BasicProperties.Builder();
    Map<String, Object> headers = new HashMap<>();
    message
        .headers()
        .forEach(
            (name, value) -> {
              if (Headers.isPlain(name)) {
                headers.put(name, value);
                PropertyHeaders.restore(name, value, properties);
              }
            });
    headers.put(Headers.TOPIC, message.topic());
    headers.put(Headers.SUBSCRIPTION, subscription);
    headers.put(Headers.ATTEMPT, delivery.attempt());
    headers.put(Headers.RECEIPT, delivery.receipt());
    headers.put(Headers.PUBLISHER, message.publishedBy());
    headers.put(Headers.PUBLISHED_AT, message.publishedAt().toString());
    headers.put(Headers.HOPS, Headers.hops(message.headers().get(Headers.HOPS)) + 1);
    headers.compute(Headers.TENANT, (name, none) -> message.tenant());
    headers.compute(Headers.ORDER_KEY, (name, none) -> message.orderKey());
    headers.compute(Headers.TRACEPARENT, (name, none) -> message.traceparent());
    if (target.receipts()) {
      headers.put(Headers.AWAITS_RECEIPT, true);
    }
    properties
        .messageId(message.id())
        .contentType(message.body().contentType())
        .deliveryMode(PERSISTENT)
        .headers(headers);
    return new Outgoing(
        new Destination(requireNonNullElse(target.exchange(), ""), target.queue()),
        requireNonNullElse(target.queue(), message.topic()),
        properties.build(),
        message.body(),
        null);
  }

  /**
   * A copy for {@code squirrel.invalid}, without what would make the broker drop it, refuse it or
   * route it elsewhere too.
   */
  static Outgoing invalid(Arrival arrival, String error) {
    Map<String, Object> headers = new HashMap<>(arrival.headers());
    headers.keySet().removeIf(Headers::isBrokers);
    headers.put(Headers.ERROR, error);
    headers.put(Headers.EXCHANGE, arrival.exchange());
    headers.put(Headers.ROUTING_KEY, arrival.routingKey());
    AMQP.BasicProperties properties =
        arrival
            .properties()
            .builder()
            .expiration(null)
            .userId(null)
            .deliveryMode(PERSISTENT)
            .headers(headers)
            .build();
    return new Outgoing(
        new Destination("", Names.INVALID_QUEUE),
        Names.INVALID_QUEUE,
        properties,
        arrival.body(),
        arrival.spool());
  }

  long size() {
    return spool == null ? body.size() : spool.size();
  }
}
