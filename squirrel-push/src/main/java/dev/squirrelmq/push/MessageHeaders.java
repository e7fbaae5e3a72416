package dev.squirrelmq.push;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Message;
import dev.squirrelmq.Rules;
import io.vertx.core.MultiMap;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;

/**
 * Writes a message's own headers into a push. Proxies drop a header whose name has more than
 * letters, digits and hyphens, so such headers are repeated in the value of {@code
 * Squirrel-Headers}.
 */
final class MessageHeaders {
  private static final String PREFIX = "Squirrel-Header-";
  private static final String COPIES = "Squirrel-Headers";

  /** Tomcat takes 8 KiB by default, which must also hold the request line and a proxy's headers. */
  private static final int HEAD_BYTES = 7 * 1024;

  // A dead-letter copy adds a few short headers to the most that a publisher may give.
  private static final int MOST_HEADERS = Limits.HEADERS + 4;
  private static final int MOST_CHARACTERS = Limits.HEADER_BYTES + 1024;

  // What is left of more than that.
  private static final int SHORTENED_BYTES = 4 * 1024;
  private static final int SHORTENED_VALUE = 256;

  private MessageHeaders() {}

  /** Comes last, because what is repeated depends on the room that the other headers leave. */
  static void add(MultiMap request, Message message, boolean withLogContext) {
    Map<String, String> droppable = new LinkedHashMap<>();
    carried(message.headers())
        .forEach(
            (name, value) -> {
              if (withLogContext || !isLogContext(name)) {
                request.add(
                    PREFIX + PercentEncoding.NAME.encode(name),
                    PercentEncoding.SQUIRREL.encode(value));
                if (!Rules.passesProxies(name)) {
                  droppable.put(name, value);
                }
              }
            });
    if (message.traceparent() != null && !request.contains(Message.TRACE_STATE)) {
      message
          .header(Message.TRACE_STATE)
          .filter(Rules::isTracestate)
          .ifPresent(state -> request.add(Message.TRACE_STATE, state));
    }
    if (!droppable.isEmpty()) {
      addCopies(request, droppable);
    }
  }

  static Message withoutLogContext(Message message) {
    Map<String, String> headers = new LinkedHashMap<>(message.headers());
    headers.keySet().removeIf(MessageHeaders::isLogContext);
    return new Message(
        message.id(),
        message.topic(),
        message.body(),
        message.publishedAt(),
        message.publishedBy(),
        message.tenant(),
        message.orderKey(),
        headers,
        message.traceparent());
  }

  /**
   * A message from a broker can have more headers than a publisher may give, such as a stack trace.
   * Hardly a receiver would take them, so long values are shortened, and only the smallest headers
   * are sent.
   */
  private static Map<String, String> carried(Map<String, String> headers) {
    if (headers.size() <= MOST_HEADERS
        && headers.entrySet().stream().mapToInt(MessageHeaders::length).sum() <= MOST_CHARACTERS) {
      return headers;
    }
    Map<String, String> carried = new LinkedHashMap<>();
    int bytes = 0;
    for (Map.Entry<String, String> header :
        headers.entrySet().stream()
            .sorted(Comparator.comparingInt(MessageHeaders::length))
            .limit(Limits.HEADERS)
            .toList()) {
      String value = header.getValue();
      if (value.codePointCount(0, value.length()) > SHORTENED_VALUE) {
        value = value.substring(0, value.offsetByCodePoints(0, SHORTENED_VALUE)) + "…";
      }
      bytes +=
          PREFIX.length()
              + PercentEncoding.NAME.encode(header.getKey()).length()
              + PercentEncoding.SQUIRREL.encode(value).length();
      if (bytes <= SHORTENED_BYTES) {
        carried.put(header.getKey(), value);
      }
    }
    return carried;
  }

  private static int length(Map.Entry<String, String> header) {
    return header.getKey().length() + header.getValue().length();
  }

  /** The copies must not make a push too large for a receiver that would take it without them. */
  private static void addCopies(MultiMap request, Map<String, String> headers) {
    String copies = list(headers, name -> true);
    if (!fits(request, copies)) {
      // The starter, for which the logging context is meant, needs only the copy.
      request.remove(PREFIX + Message.LOG_CONTEXT);
    }
    if (!fits(request, copies)) {
      // From a name alone, a receiver can still tell that a header was dropped.
      copies = list(headers, MessageHeaders::isLogContext);
    }
    request.add(COPIES, copies);
  }

  private static String list(Map<String, String> headers, Predicate<String> withValue) {
    StringJoiner list = new StringJoiner(",");
    headers.forEach(
        (name, value) ->
            list.add(
                PercentEncoding.NAME.encode(name)
                    + (withValue.test(name) ? "=" + PercentEncoding.LIST_ITEM.encode(value) : "")));
    return list.toString();
  }

  private static boolean fits(MultiMap request, String copies) {
    int bytes = copies.length();
    for (Map.Entry<String, String> header : request) {
      bytes += header.getKey().length() + header.getValue().length() + ": \r\n".length();
    }
    return bytes <= HEAD_BYTES;
  }

  private static boolean isLogContext(String name) {
    return name.equalsIgnoreCase(Message.LOG_CONTEXT);
  }
}
