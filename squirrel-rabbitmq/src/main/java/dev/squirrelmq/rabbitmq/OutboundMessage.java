package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import dev.squirrelmq.engine.spi.connector.Original;
import dev.squirrelmq.rabbitmq.RawProperties.Property;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A message on its way to the broker.
 *
 * @param spool has the bytes in place of {@code body}
 */
record OutboundMessage(
    Destination to, String routingKey, RawProperties properties, Body body, @Nullable Spool spool) {
  private static final int PERSISTENT = 2;

  /** An exchange, and the queue if it leads to that queue alone. */
  record Destination(String exchange, @Nullable String queue) {}

  /** A delivery of a message that has only text headers. */
  static OutboundMessage delivery(
      String subscription, TargetSettings.Amqp target, Delivery delivery) {
    Message message = delivery.message();
    RawProperties properties = new RawProperties();
    message
        .headers()
        .forEach(
            (name, value) -> {
              if (Headers.isPlain(name)) {
                properties.put(Field.of(name, value));
                PropertyHeaders.restore(name, value, properties);
              }
            });
    properties.set(Property.MESSAGE_ID, message.id());
    properties.set(Property.CONTENT_TYPE, message.body().contentType());
    stamp(properties, subscription, target, delivery);
    return new OutboundMessage(
        new Destination(requireNonNullElse(target.exchange(), ""), target.queue()),
        requireNonNullElse(target.queue(), message.topic()),
        properties,
        message.body(),
        null);
  }

  /**
   * A delivery of a message in the form in which it came in.
   *
   * @param user who Squirrel is to the broker, which refuses any other {@code user_id}
   */
  static OutboundMessage delivery(
      String subscription,
      TargetSettings.Amqp target,
      Delivery delivery,
      Original original,
      String user) {
    OriginalForm form = OriginalForm.read(original.form());
    RawProperties properties = form.properties();
    String queue = target.queue();
    properties.removeHeaders(
        name ->
            BrokerHeaders.isSquirrels(name)
                || Headers.isDeliveryCount(name)
                || PropertyHeaders.isUser(name)
                || (queue == null && Headers.steersExchange(name))
                || original.withheldHeaders().stream().anyMatch(name::equalsIgnoreCase)
                || original.addedHeaders().keySet().stream().anyMatch(name::equalsIgnoreCase));
    original.addedHeaders().forEach((name, value) -> properties.put(Field.of(name, value)));
    String sender = properties.get(Property.USER_ID);
    if (sender != null && !sender.equals(user)) {
      properties.remove(Property.USER_ID);
      properties.put(Field.of(PropertyHeaders.USER_ID, sender));
    }
    stamp(properties, subscription, target, delivery);
    return new OutboundMessage(
        new Destination(
            queue == null
                ? requireNonNullElse(target.exchange(), "")
                : BrokerNames.exchangeOf(queue),
            queue),
        queue == null ? delivery.message().topic() : form.routingKey(),
        properties,
        delivery.message().body(),
        null);
  }

  /**
   * A copy for {@code squirrel.invalid}, without what would make the broker drop it, refuse it or
   * route it elsewhere too.
   *
   * @param headerBytes the room for the message's own headers, of which the largest go first
   */
  static OutboundMessage invalid(InboundMessage inbound, String error, int headerBytes) {
    RawProperties properties = inbound.properties().copy();
    properties.removeHeaders(Headers::isBrokers);
    Set<String> dropped = largest(properties, properties.headerBytes() - headerBytes);
    properties.removeHeaders(dropped::contains);
    String note =
        dropped.isEmpty()
            ? ""
            : " (its largest headers did not fit into frame_max, and %d were dropped)"
                .formatted(dropped.size());
    properties.put(Field.of(BrokerHeaders.ERROR, error + note));
    properties.put(Field.of(BrokerHeaders.EXCHANGE, inbound.exchange()));
    properties.put(Field.of(BrokerHeaders.ROUTING_KEY, inbound.routingKey()));
    properties.remove(Property.EXPIRATION);
    properties.remove(Property.USER_ID);
    properties.set(Property.DELIVERY_MODE, PERSISTENT);
    return new OutboundMessage(
        new Destination("", BrokerNames.INVALID_QUEUE),
        BrokerNames.INVALID_QUEUE,
        properties,
        inbound.body(),
        inbound.spool());
  }

  /**
   * The same message, sent through the default exchange, where the routing key must be the queue's
   * name.
   */
  OutboundMessage straightTo(String queue) {
    return new OutboundMessage(new Destination("", queue), queue, properties, body, spool);
  }

  long size() {
    return spool == null ? body.size() : spool.size();
  }

  private static void stamp(
      RawProperties properties,
      String subscription,
      TargetSettings.Amqp target,
      Delivery delivery) {
    Message message = delivery.message();
    // Squirrel's responsibility for a message ends at the confirm, so the broker must keep it.
    properties.set(Property.DELIVERY_MODE, PERSISTENT);
    properties.put(Field.of(BrokerHeaders.MESSAGE_ID, message.id()));
    properties.put(Field.of(BrokerHeaders.TOPIC, message.topic()));
    properties.put(Field.of(BrokerHeaders.SUBSCRIPTION, subscription));
    properties.put(Field.of(BrokerHeaders.ATTEMPT, delivery.attempt()));
    properties.put(Field.of(BrokerHeaders.RECEIPT, delivery.receipt()));
    properties.put(Field.of(BrokerHeaders.PUBLISHER, message.publishedBy()));
    properties.put(Field.of(BrokerHeaders.PUBLISHED_AT, message.publishedAt().toString()));
    properties.put(
        Field.of(
            BrokerHeaders.HOPS, BrokerHeaders.hops(message.headers().get(BrokerHeaders.HOPS)) + 1));
    putIfSet(properties, BrokerHeaders.TENANT, message.tenant());
    putIfSet(properties, BrokerHeaders.ORDER_KEY, message.orderKey());
    // The producer's own header stays if it says the same, since it may be bytes.
    if (properties.headers().stream().noneMatch(header -> isTraceparent(header, message))) {
      putIfSet(properties, BrokerHeaders.TRACEPARENT, message.traceparent());
    }
    if (target.receipts()) {
      properties.put(Field.of(BrokerHeaders.AWAITS_RECEIPT, true));
    }
  }

  private static boolean isTraceparent(Field header, Message message) {
    return header.name().equals(BrokerHeaders.TRACEPARENT)
        && ValueText.text(header.value()).equals(message.traceparent());
  }

  private static void putIfSet(RawProperties properties, String name, @Nullable String value) {
    if (value != null) {
      properties.put(Field.of(name, value));
    }
  }

  /** The names of the fewest headers that take at least that many bytes. */
  private static Set<String> largest(RawProperties properties, int bytes) {
    Set<String> names = new HashSet<>();
    int missing = bytes;
    for (Field header :
        properties.headers().stream()
            .sorted(Comparator.comparingInt(field -> -field.bytes().length))
            .toList()) {
      if (missing > 0) {
        names.add(header.name());
        missing -= header.bytes().length;
      }
    }
    return names;
  }
}
