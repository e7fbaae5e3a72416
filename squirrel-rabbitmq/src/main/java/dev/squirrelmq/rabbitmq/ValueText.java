package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.squirrelmq.engine.spi.connector.ByteText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes AMQP's values as the text that push, pull and the trace show. It never holds a NUL. */
final class ValueText {

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private ValueText() {}

  static String text(@Nullable Object value) {
    if (value == null) {
      return "";
    } else if (value instanceof String text) {
      return text.indexOf('\0') < 0 ? text : ByteText.base64(text.getBytes(UTF_8));
    } else if (value instanceof byte[] bytes) {
      return ByteText.line(bytes);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString()).toPlainString();
    }
    return value instanceof List || value instanceof Map
        ? json(value).toString()
        : value.toString();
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
