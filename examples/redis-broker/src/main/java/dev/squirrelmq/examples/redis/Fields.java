package dev.squirrelmq.examples.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Durations;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Message;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A stream entry's fields: the body as bytes, and all else as text. */
final class Fields {
  private static final String BODY = "squirrel-body";
  private static final String CONTENT_TYPE = "squirrel-content-type";
  private static final String TOPIC = "squirrel-topic";
  private static final String TENANT = "squirrel-tenant";
  private static final String ORDER_KEY = "squirrel-order-key";
  private static final String TRACEPARENT = "traceparent";
  private static final String DELAY = "x-delay";
  static final String RECEIPT = "squirrel-receipt";
  static final String ERROR = "squirrel-error";

  private final Map<String, byte[]> values = new LinkedHashMap<>();

  static Fields read(Map<byte[], byte[]> entry) {
    Fields fields = new Fields();
    entry.forEach((name, value) -> fields.values.put(new String(name, UTF_8), value));
    return fields;
  }

  static Fields of(Delivery delivery) {
    Message message = delivery.message();
    Fields fields = new Fields();
    message.headers().forEach(fields::with);
    fields.values.keySet().removeIf(Fields::isReserved);
    fields.values.put(BODY, message.body().bytes());
    return fields
        .with("squirrel-id", message.id())
        .with("squirrel-attempt", Integer.toString(delivery.attempt()))
        .with(RECEIPT, delivery.receipt())
        .with(CONTENT_TYPE, message.body().contentType())
        .with(TOPIC, message.topic())
        .with(TENANT, message.tenant())
        .with(ORDER_KEY, message.orderKey())
        .with(TRACEPARENT, message.traceparent());
  }

  /** The message that a producer means, or a {@code SquirrelException} that says why none. */
  Envelope toEnvelope(String fallbackIdempotencyKey) {
    Body body = Body.of(values.getOrDefault(BODY, new byte[0]), text(CONTENT_TYPE, Body.BINARY));
    String delay = text(DELAY);
    Envelope.Builder envelope =
        Envelope.builder(text(TOPIC, ""), body)
            .idempotencyKey(text("squirrel-idempotency-key", fallbackIdempotencyKey))
            .delay(delay == null ? null : Durations.parse(DELAY, delay + "ms"))
            .orderKey(text(ORDER_KEY))
            .tenant(text(TENANT))
            .traceparent(text(TRACEPARENT));
    values.keySet().stream()
        .filter(name -> !isReserved(name))
        .forEach(name -> envelope.header(name, text(name, "")));
    return envelope.build();
  }

  Fields with(String name, @Nullable String text) {
    if (text != null) {
      values.put(name, text.getBytes(UTF_8));
    }
    return this;
  }

  String text(String name, String otherwise) {
    return requireNonNullElse(text(name), otherwise);
  }

  Map<byte[], byte[]> toEntry() {
    return values.entrySet().stream()
        .collect(Collectors.toMap(field -> field.getKey().getBytes(UTF_8), Map.Entry::getValue));
  }

  private @Nullable String text(String name) {
    byte[] value = values.get(name);
    return value == null ? null : new String(value, UTF_8);
  }

  private static boolean isReserved(String name) {
    return name.startsWith("squirrel-") || name.equals(TRACEPARENT) || name.equals(DELAY);
  }
}
