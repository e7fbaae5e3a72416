package dev.squirrelmq.push;

import dev.squirrelmq.Message;
import dev.squirrelmq.Rules;
import io.netty.handler.codec.http.HttpHeaders;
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

  private MessageHeaders() {}

  /** Comes last, because what is repeated depends on the room that the other headers leave. */
  static void add(HttpHeaders request, Message message, boolean withLogContext) {
    Map<String, String> droppable = new LinkedHashMap<>();
    message
        .headers()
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

  /** The copies must not make a push too large for a receiver that would take it without them. */
  private static void addCopies(HttpHeaders request, Map<String, String> headers) {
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

  private static boolean fits(HttpHeaders request, String copies) {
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
