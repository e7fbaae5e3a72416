package dev.squirrelmq.rabbitmq;

import static java.nio.charset.CodingErrorAction.REPORT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.LongString;
import dev.squirrelmq.Body;
import dev.squirrelmq.Rules;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A message as the broker has delivered it.
 *
 * @param spool has the bytes if they are too many to be accepted; {@code body} is then empty
 */
record Arrival(
    String exchange,
    String routingKey,
    AMQP.BasicProperties properties,
    Body body,
    @Nullable Spool spool) {
  static Arrival of(
      String exchange,
      String routingKey,
      AMQP.BasicProperties properties,
      byte[] bytes,
      @Nullable Spool spool) {
    String type = properties.getContentType();
    Body body = Body.of(bytes, type == null || type.isEmpty() ? Body.BINARY : type);
    return new Arrival(exchange, routingKey, properties, body, spool);
  }

  Arrival withoutProperties() {
    return new Arrival(exchange, routingKey, new AMQP.BasicProperties(), body, spool);
  }

  long size() {
    return spool == null ? body.size() : spool.size();
  }

  Map<String, Object> headers() {
    return requireNonNullElse(properties.getHeaders(), Map.of());
  }

  /** The headers that are strings or numbers, as text, by their names in any letter case. */
  Map<String, String> textHeaders() {
    Map<String, String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers()
        .forEach(
            (name, value) -> {
              String text = Headers.isKey(name) ? key(name, value) : text(value);
              if (text != null && texts.put(name, text) != null) {
                throw Rules.broken("header", name, "is given twice (letter case does not count)");
              }
            });
    return texts;
  }

  /** A header's value as text; null for anything but a number or a string of valid UTF-8. */
  static @Nullable String text(@Nullable Object value) {
    if (value instanceof LongString string) {
      return utf8(string.getBytes());
    }
    return value instanceof Number ? value.toString() : null;
  }

  /** To drop a key would change what the message means, so one that is no text is refused. */
  private static @Nullable String key(String name, @Nullable Object value) {
    String text = value instanceof byte[] bytes ? utf8(bytes) : text(value);
    if (text == null && value != null) {
      throw Rules.broken("header", name, "must be a number, or a string or bytes in UTF-8");
    }
    return text;
  }

  private static @Nullable String utf8(byte[] bytes) {
    try {
      return UTF_8.newDecoder().onMalformedInput(REPORT).decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }
}
