package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import dev.squirrelmq.Limits;
import java.time.Instant;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The AMQP properties that a message has no field for, which it carries as headers. */
final class PropertyHeaders {
  private static final String CONTENT_ENCODING = "amqp-content-encoding";
  private static final String CORRELATION_ID = "amqp-correlation-id";
  private static final String REPLY_TO = "amqp-reply-to";
  private static final String TYPE = "amqp-type";
  private static final String APP_ID = "amqp-app-id";
  private static final String PRIORITY = "amqp-priority";
  private static final String TIMESTAMP = "amqp-timestamp";

  /** Never a property again: the broker refuses one that is not the connection's own user. */
  private static final String USER_ID = "amqp-user-id";

  private static final int MOST_IN_A_BYTE = 255;
  private static final Pattern NUMBER = Pattern.compile("\\d{1,15}");

  private PropertyHeaders() {}

  static void keep(AMQP.BasicProperties from, Map<String, String> headers) {
    // Only the broker may vouch for a user.
    headers.keySet().removeIf(USER_ID::equalsIgnoreCase);
    // Spring sets this on all text, for which UTF-8 is taken for granted.
    if (!"UTF-8".equalsIgnoreCase(from.getContentEncoding())) {
      keep(CONTENT_ENCODING, from.getContentEncoding(), headers);
    }
    keep(CORRELATION_ID, from.getCorrelationId(), headers);
    keep(REPLY_TO, from.getReplyTo(), headers);
    keep(TYPE, from.getType(), headers);
    keep(APP_ID, from.getAppId(), headers);
    keep(USER_ID, from.getUserId(), headers);
    // Some clients always send the priority 0, which means the same as none.
    if (from.getPriority() != null && from.getPriority() != 0) {
      keep(PRIORITY, from.getPriority().toString(), headers);
    }
    if (from.getTimestamp() != null) {
      keep(TIMESTAMP, Long.toString(from.getTimestamp().toInstant().getEpochSecond()), headers);
    }
  }

  /** Sets the property that a header stands for, if there is one and the value fits it. */
  static void restore(String name, String value, AMQP.BasicProperties.Builder to) {
    switch (name.toLowerCase(Locale.ROOT)) {
      case CONTENT_ENCODING -> text(value, to::contentEncoding);
      case CORRELATION_ID -> text(value, to::correlationId);
      case REPLY_TO -> text(value, to::replyTo);
      case TYPE -> text(value, to::type);
      case APP_ID -> text(value, to::appId);
      case PRIORITY -> number(value, MOST_IN_A_BYTE, priority -> to.priority(priority.intValue()));
      case TIMESTAMP ->
          number(
              value,
              Long.MAX_VALUE,
              seconds -> to.timestamp(Date.from(Instant.ofEpochSecond(seconds))));
      default -> {}
    }
  }

  /** A header cannot hold a NUL, and the client has garbled a binary property already. */
  private static void keep(String name, @Nullable String value, Map<String, String> headers) {
    if (value != null && !value.isEmpty() && value.indexOf('\0') < 0) {
      headers.keySet().removeIf(name::equalsIgnoreCase);
      if (headers.size() < Limits.HEADERS
          && bytes(headers) + bytes(Map.of(name, value)) <= Limits.HEADER_BYTES) {
        headers.put(name, value);
      }
    }
  }

  private static int bytes(Map<String, String> headers) {
    return headers.entrySet().stream()
        .mapToInt(header -> header.getKey().length() + header.getValue().getBytes(UTF_8).length)
        .sum();
  }

  private static void text(String value, Consumer<String> property) {
    if (value.getBytes(UTF_8).length <= MOST_IN_A_BYTE) {
      property.accept(value);
    }
  }

  private static void number(String value, long most, Consumer<Long> property) {
    if (NUMBER.matcher(value).matches() && Long.parseLong(value) <= most) {
      property.accept(Long.parseLong(value));
    }
  }
}
