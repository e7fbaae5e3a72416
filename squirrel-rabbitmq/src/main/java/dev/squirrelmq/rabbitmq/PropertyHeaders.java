package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.rabbitmq.RawProperties.Property;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The headers that stand for AMQP properties outside AMQP. They show a property in push, pull and
 * the trace, and set it for a message that did not come in by AMQP.
 */
final class PropertyHeaders {
  static final String USER_ID = "amqp-user-id";

  private static final Map<Property, String> NAMES =
      new EnumMap<>(
          Map.of(
              Property.MESSAGE_ID, "amqp-message-id",
              Property.CONTENT_ENCODING, "amqp-content-encoding",
              Property.CORRELATION_ID, "amqp-correlation-id",
              Property.REPLY_TO, "amqp-reply-to",
              Property.TYPE, "amqp-type",
              Property.APP_ID, "amqp-app-id",
              Property.PRIORITY, "amqp-priority",
              Property.TIMESTAMP, "amqp-timestamp",
              Property.USER_ID, USER_ID));
  private static final int HIGHEST_PRIORITY = 255;
  private static final Pattern NUMBER = Pattern.compile("\\d{1,15}");

  private PropertyHeaders() {}

  static Map<String, String> of(RawProperties properties) {
    Map<String, String> headers = new LinkedHashMap<>();
    NAMES.forEach(
        (property, name) -> {
          String value = properties.get(property);
          if (value != null && !saysNothing(property, value)) {
            headers.put(name, value);
          }
        });
    return headers;
  }

  /** Only the broker may vouch for a user, so a producer's header of this name is dropped. */
  static boolean isUser(String name) {
    return name.equalsIgnoreCase(USER_ID);
  }

  /** Sets the property that a header stands for, if there is one and the value fits it. */
  static void restore(String name, String value, RawProperties to) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    NAMES.forEach(
        (property, header) -> {
          if (header.equals(lowerCase)) {
            restore(property, value, to);
          }
        });
  }

  private static void restore(Property property, String value, RawProperties to) {
    switch (property) {
      // Consumers trust these two, for who sent a message and for whether it is a repeat.
      case USER_ID, MESSAGE_ID -> {}
      case PRIORITY, TIMESTAMP -> {
        if (NUMBER.matcher(value).matches()
            && (property == Property.TIMESTAMP || Long.parseLong(value) <= HIGHEST_PRIORITY)) {
          to.set(property, Long.parseLong(value));
        }
      }
      default -> to.set(property, value);
    }
  }

  /** Spring sets UTF-8 on all text, and some clients always send the priority 0. */
  private static boolean saysNothing(Property property, String value) {
    return value.isEmpty()
        || (property == Property.CONTENT_ENCODING && value.equalsIgnoreCase("UTF-8"))
        || (property == Property.PRIORITY && value.equals("0"));
  }
}
