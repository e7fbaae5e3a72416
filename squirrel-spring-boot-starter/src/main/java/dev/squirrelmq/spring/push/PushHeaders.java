package dev.squirrelmq.spring.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Rules;
import dev.squirrelmq.spring.context.Origin;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Reads what a push says about its message. */
final class PushHeaders {
  static final String ID = "webhook-id";
  static final String SIGNATURE = "webhook-signature";
  static final String SUBSCRIPTION = "Squirrel-Subscription";

  private static final String HEADER_PREFIX = "Squirrel-Header-";

  private PushHeaders() {}

  /** A sender other than Squirrel names no subscription, and {@code receiver} stands in for it. */
  static Origin origin(HttpServletRequest request, String receiver) {
    Map<String, String> headers = new HashMap<>();
    for (String name : Collections.list(request.getHeaderNames())) {
      if (StringUtils.startsWithIgnoreCase(name, HEADER_PREFIX)) {
        headers.put(name.substring(HEADER_PREFIX.length()), requireNonNull(text(request, name)));
      }
    }
    String id = requireNonNullElse(request.getHeader(ID), "");
    String subscription = requireNonNullElse(request.getHeader(SUBSCRIPTION), receiver);
    String tenant = text(request, "Squirrel-Tenant");
    Rules.label(ID, id);
    Rules.label(SUBSCRIPTION, subscription);
    Rules.label("Squirrel-Tenant", tenant);
    return new Origin(
        subscription,
        id,
        requireNonNullElse(text(request, "Squirrel-Topic"), ""),
        tenant,
        headers,
        request.getHeader("traceparent"));
  }

  private static @Nullable String text(HttpServletRequest request, String name) {
    String value = request.getHeader(name);
    try {
      return value == null ? null : StringUtils.uriDecode(value, UTF_8);
    } catch (IllegalArgumentException e) {
      throw Rules.broken(name, String.valueOf(value), "must be percent-encoded UTF-8");
    }
  }
}
