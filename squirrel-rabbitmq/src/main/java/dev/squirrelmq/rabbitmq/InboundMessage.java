package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.Body;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import dev.squirrelmq.engine.spi.connector.ByteText;
import dev.squirrelmq.rabbitmq.RawProperties.Property;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A message as the broker has delivered it.
 *
 * @param spool has the bytes if they are too many to be accepted; {@code body} is then empty
 */
record InboundMessage(
    String exchange,
    String routingKey,
    RawProperties properties,
    Body body,
    @Nullable Spool spool) {
  static InboundMessage of(
      String exchange,
      String routingKey,
      RawProperties properties,
      byte[] bytes,
      @Nullable Spool spool) {
    String type = properties.get(Property.CONTENT_TYPE);
    Body body = Body.of(bytes, type != null && isLabel(type) ? type : Body.BINARY);
    return new InboundMessage(exchange, routingKey, properties, body, spool);
  }

  long size() {
    return spool == null ? body.size() : spool.size();
  }

  /**
   * The headers as text, by their names in any letter case. Of two with one name, the first counts.
   */
  Map<String, String> textHeaders() {
    Map<String, String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Field header : properties.headers()) {
      String name = header.name();
      Object value = header.value();
      if (!BrokerHeaders.isInstruction(name)) {
        texts.putIfAbsent(name, ValueText.text(value));
      } else if (value != null && texts.put(name, instruction(name, value)) != null) {
        throw Rules.broken("header", name, "is given twice (letter case does not count)");
      }
    }
    return texts;
  }

  private static boolean isLabel(String contentType) {
    return !contentType.isEmpty() && !contentType.startsWith(ByteText.BASE64);
  }

  /** A guess would change what the message means, so a value that is no text is refused. */
  private static String instruction(String name, Object value) {
    Object text = value instanceof byte[] bytes ? ByteText.utf8(bytes) : value;
    if (text instanceof String || text instanceof Number) {
      return text.toString();
    }
    throw Rules.broken("header", name, "must be a number, or a string or bytes in UTF-8");
  }
}
