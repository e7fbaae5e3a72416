package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.Rules;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The latest entry of {@code x-death}: where a message was dead-lettered, and why. */
record DeathHeader(Map<?, ?> entry) {
  static DeathHeader of(InboundMessage inbound) {
    return new DeathHeader(
        first(inbound.properties().header("x-death")) instanceof Map<?, ?> map ? map : Map.of());
  }

  String queue() {
    return text(entry.get("queue"), "");
  }

  String reason() {
    return text(entry.get("reason"), "");
  }

  String describe() {
    String queue = "the queue " + Rules.quote(queue());
    return switch (reason()) {
      case "rejected" -> "it was rejected by a consumer of " + queue;
      case "delivery_limit" -> "it passed the delivery limit of " + queue;
      case "expired" -> "it expired in " + queue;
      case "maxlen" -> "it overflowed " + queue;
      default -> "it was sent to " + BrokerNames.RETURNS_EXCHANGE;
    };
  }

  /** The message with the exchange and routing key that it had before. */
  InboundMessage original(InboundMessage inbound) {
    return new InboundMessage(
        text(entry.get("exchange"), inbound.exchange()),
        text(first(entry.get("routing-keys")), inbound.routingKey()),
        inbound.properties(),
        inbound.body(),
        inbound.spool());
  }

  private static @Nullable Object first(@Nullable Object value) {
    return value instanceof List<?> list && !list.isEmpty() ? list.get(0) : null;
  }

  private static String text(@Nullable Object value, String otherwise) {
    return value instanceof String text ? text : otherwise;
  }
}
