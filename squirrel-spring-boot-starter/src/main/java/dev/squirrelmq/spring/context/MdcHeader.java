package dev.squirrelmq.spring.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Message;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.slf4j.MDC;

/**
 * The MDC as one form-encoded header, which keeps any key as it is.
 *
 * @param keys the MDC keys to propagate, or {@code *}
 */
record MdcHeader(Set<String> keys) {
  static final String NAME = Message.LOG_CONTEXT;
  static final String MESSAGE_ID = "squirrelMessageId";

  private static final int LONGEST = 4096;

  /** Publisher and consumer each set these keys themselves, so they are not propagated. */
  private static final Set<String> LOCAL = Set.of("traceId", "spanId", MESSAGE_ID);

  /** This thread's entries, as far as they fit; empty if there is none. */
  String write() {
    StringJoiner header = new StringJoiner("&");
    Map<String, String> entries = requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
    entries.forEach(
        (key, value) -> {
          if (value != null && travels(key)) {
            String pair = URLEncoder.encode(key, UTF_8) + "=" + URLEncoder.encode(value, UTF_8);
            if (header.length() + pair.length() < LONGEST) {
              header.add(pair);
            }
          }
        });
    return header.toString();
  }

  /** Puts a header's entries into this thread's MDC. Any publisher may have written it. */
  void read(String header) {
    for (String pair : header.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      String key = decode(parts[0]);
      if (parts.length == 2 && travels(key)) {
        MDC.put(key, decode(parts[1]));
      }
    }
  }

  private boolean travels(String key) {
    return !LOCAL.contains(key) && (keys.contains("*") || keys.contains(key));
  }

  /** Without control characters, which would let a publisher forge lines in the log. */
  private static String decode(String text) {
    String decoded;
    try {
      decoded = URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      decoded = text;
    }
    return decoded.replaceAll("\\p{Cc}", " ");
  }
}
