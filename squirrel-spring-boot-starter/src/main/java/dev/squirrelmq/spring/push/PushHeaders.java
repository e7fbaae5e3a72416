package dev.squirrelmq.spring.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Rules;
import dev.squirrelmq.spring.context.MessageContext;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Reads what a push says about its message. */
final class PushHeaders {
  static final String ID = "webhook-id";
  static final String SIGNATURE = "webhook-signature";
  static final String SKIPPED = "Squirrel-Skipped";
  static final String RETRY = "Squirrel-Retry";
  static final String NEVER = "never";
  static final String SUBSCRIPTION = "Squirrel-Subscription";

  static final String HEADER_PREFIX = "Squirrel-Header-";
  private static final String COPIES = "Squirrel-Headers";

  private PushHeaders() {}

  /** A sender other than Squirrel names no subscription, and {@code receiver} stands in for it. */
  static MessageContext origin(HttpServletRequest request, String receiver) {
    Map<String, String> sent = new HashMap<>(dropped(request));
    for (String name : Collections.list(request.getHeaderNames())) {
      sent.put(name, request.getHeader(name));
    }
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    sent.forEach(
        (name, value) -> {
          if (StringUtils.startsWithIgnoreCase(name, HEADER_PREFIX)) {
            headers.put(decode(name, name.substring(HEADER_PREFIX.length())), decode(name, value));
          }
        });
    String id = requireNonNullElse(request.getHeader(ID), "");
    String subscription = requireNonNullElse(request.getHeader(SUBSCRIPTION), receiver);
    String tenant = text(request, "Squirrel-Tenant");
    Rules.label(ID, id);
    Rules.label(SUBSCRIPTION, subscription);
    Rules.label("Squirrel-Tenant", tenant);
    return new MessageContext(
        subscription,
        id,
        requireNonNullElse(text(request, "Squirrel-Topic"), ""),
        tenant,
        headers,
        request.getHeader("traceparent"));
  }

  /**
   * The {@code Squirrel-Header-*} headers that are missing from a request, restored from their
   * copies. nginx drops every header with a dot or an underscore in its name.
   */
  static Map<String, String> dropped(HttpServletRequest request) {
    Map<String, String> dropped = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String copy : StringUtils.commaDelimitedListToStringArray(request.getHeader(COPIES))) {
      String[] sides = copy.strip().split("=", 2);
      String name = HEADER_PREFIX + sides[0];
      if (request.getHeader(name) != null) {
        continue;
      }
      if (sides.length < 2) {
        throw Rules.broken(
            "the header",
            name,
            "was dropped by a proxy, and is too long to have a copy: in nginx, set"
                + " ignore_invalid_headers off");
      }
      // Only the list needs its commas encoded.
      dropped.put(name, sides[1].replace("%2C", ","));
    }
    return dropped;
  }

  private static @Nullable String text(HttpServletRequest request, String name) {
    String value = request.getHeader(name);
    return value == null ? null : decode(name, value);
  }

  private static String decode(String name, String text) {
    try {
      return StringUtils.uriDecode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw Rules.broken(name, text, "must be percent-encoded UTF-8");
    }
  }
}
