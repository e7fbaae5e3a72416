package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes AMQP's values as the text that push, pull and the trace show. It never holds a NUL. */
final class ValueText {
  static final String BASE64 = "base64:";

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private ValueText() {}

  static String text(@Nullable Object value) {
    if (value == null) {
      return "";
    } else if (value instanceof String text) {
      return text.indexOf('\0') < 0 ? text : base64(text.getBytes(UTF_8));
    } else if (value instanceof byte[] bytes) {
      return name(bytes);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString()).toPlainString();
    }
    return value instanceof List || value instanceof Map
        ? json(value).toString()
        : value.toString();
  }

  /** Bytes that may be one line of text, as a name or an id usually is. */
  static String name(byte[] bytes) {
    String text = utf8(bytes);
    return text == null || text.chars().anyMatch(Character::isISOControl) ? base64(bytes) : text;
  }

  /** Null if the bytes are not UTF-8. */
  static @Nullable String utf8(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }

  private static String base64(byte[] bytes) {
    return BASE64 + Base64.getEncoder().encodeToString(bytes);
  }

  private static JsonNode json(@Nullable Object value) {
    if (value instanceof List<?> list) {
      ArrayNode array = JSON.arrayNode();
      list.forEach(item -> array.add(json(item)));
      return array;
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode object = JSON.objectNode();
      map.forEach((name, item) -> object.set(String.valueOf(name), json(item)));
      return object;
    } else if (value instanceof Boolean
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      return JSON.rawValueNode(new RawValue(text(value)));
    }
    return value == null ? JSON.nullNode() : JSON.textNode(text(value));
  }
}
