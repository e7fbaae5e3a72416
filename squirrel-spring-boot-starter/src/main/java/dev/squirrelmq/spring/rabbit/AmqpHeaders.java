package dev.squirrelmq.spring.rabbit;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Reads what Squirrel writes into the headers of an AMQP message. */
record AmqpHeaders(Map<String, ? extends @Nullable Object> all) {
  /** The receipt; null unless Squirrel waits for one. */
  @Nullable String receipt() {
    return "true".equals(text("squirrel-awaits-receipt")) ? text("squirrel-receipt") : null;
  }

  /** The receipt that every delivery has. With it, a consumer can give any message back. */
  @Nullable String anyReceipt() {
    return text("squirrel-receipt");
  }

  /**
   * Squirrel's id, since a producer may leave {@code message_id} out or use it twice. A message
   * from an older node, or from another producer, has only that property.
   */
  @Nullable String messageId(@Nullable String property) {
    String id = text("squirrel-message-id");
    return id != null ? id : StringUtils.hasLength(property) ? property : null;
  }

  @Nullable String subscription() {
    return text("squirrel-subscription");
  }

  int attempt() {
    String attempt = text("squirrel-attempt");
    return attempt != null && attempt.matches("\\d{1,9}") ? Integer.parseInt(attempt) : 1;
  }

  /**
   * Builds the message. A message from another producer lacks most headers, and gets default
   * values.
   */
  Message message(String id, String routingKey, Body body) {
    Map<String, String> own = new LinkedHashMap<>();
    all.forEach(
        (name, value) -> {
          if (value != null && isPublishers(name)) {
            own.put(name, value.toString());
          }
        });
    return new Message(
        id,
        requireNonNullElse(text("squirrel-topic"), routingKey),
        body,
        publishedAt(),
        requireNonNullElse(text("squirrel-publisher"), ""),
        text("squirrel-tenant"),
        text("squirrel-order-key"),
        Collections.unmodifiableMap(own),
        text("traceparent"));
  }

  private static boolean isPublishers(String name) {
    return !name.startsWith("squirrel-")
        && !name.equals("traceparent")
        && !name.equals("x-delivery-count")
        && !name.equals("x-acquired-count");
  }

  private Instant publishedAt() {
    try {
      return Instant.parse(requireNonNullElse(text("squirrel-published-at"), ""));
    } catch (DateTimeParseException absent) {
      return Instant.now();
    }
  }

  private @Nullable String text(String name) {
    return Objects.toString(all.get(name), null);
  }
}
