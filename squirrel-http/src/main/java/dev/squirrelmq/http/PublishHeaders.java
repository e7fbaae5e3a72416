package dev.squirrelmq.http;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Durations;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Message;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Scalars;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A message's options as HTTP headers. */
final class PublishHeaders {
  /** The headers that {@link #apply} knows, besides those with {@link #HEADER_PREFIX}. */
  static final List<String> OPTIONS =
      List.of(
          "Squirrel-Delay",
          "Squirrel-Deliver-At",
          "Squirrel-Ttl",
          "Squirrel-Order-Key",
          "Squirrel-Tenant",
          "Squirrel-Mandatory",
          "Squirrel-Headers");

  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
  private static final String HEADER_PREFIX = "Squirrel-Header-";

  private PublishHeaders() {}

  /** Applies the {@code Squirrel-*} headers. A misspelt delay must not become "at once". */
  static Envelope.Builder apply(RequestHead head, Envelope.Builder envelope) {
    for (Map.Entry<String, String> option : head.options()) {
      String name = option.getKey();
      String raw = requireNonNull(head.single(name));
      String value = WireText.decode(name, raw);
      switch (name.toLowerCase(Locale.ROOT)) {
        case "squirrel-delay" -> envelope.delay(Durations.parse(name, value));
        case "squirrel-deliver-at" -> envelope.deliverAt(Scalars.instant(name, value));
        case "squirrel-ttl" -> envelope.ttl(Durations.parse(name, value));
        case "squirrel-order-key" -> envelope.orderKey(label(name, value));
        case "squirrel-tenant" -> envelope.tenant(label(name, value));
        case "squirrel-mandatory" -> envelope.mandatory(QueryString.truth(name, value));
        case "squirrel-headers" -> addListed(name, raw, head, envelope);
        default -> envelope.header(messageHeader(name), value);
      }
    }
    return envelope;
  }

  static @Nullable String idempotencyKey(RequestHead head) {
    String name = IDEMPOTENCY_KEY;
    String given = head.single(name);
    return given == null ? null : label(name, WireText.utf8(name, WireText.unquote(given)));
  }

  static @Nullable String traceparent(RequestHead head) {
    return head.header("traceparent");
  }

  /** The trace state is a list, which may come in several lines. */
  static String tracestate(RequestHead head) {
    return String.join(",", head.headers().getAll(Message.TRACE_STATE));
  }

  static SquirrelException unknown(String name, String advice) {
    return new SquirrelException.Invalid(
        400, "unknown-header", "the header " + Rules.quote(name) + " is not taken here: " + advice);
  }

  private static void addListed(
      String field, String list, RequestHead head, Envelope.Builder envelope) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String item : list.split(",", -1)) {
      String[] sides = item.strip().split("=", 2);
      if (sides.length < 2) {
        throw Rules.broken(field, list, "must be NAME=VALUE pairs, joined by commas");
      }
      String name = WireText.decode(field, sides[0]);
      if (!seen.add(name) || head.header(HEADER_PREFIX + name) != null) {
        throw Rules.broken(field + " name", name, "is given twice");
      }
      envelope.header(name, WireText.decode(field, sides[1]));
    }
  }

  private static String label(String header, String value) {
    Rules.label(header, value);
    return value;
  }

  private static String messageHeader(String name) {
    if (!RequestHead.startsWith(name, HEADER_PREFIX)) {
      String known = String.join(", ", OPTIONS);
      throw unknown(name, "use " + known + " or " + HEADER_PREFIX + "NAME");
    }
    return name.substring(HEADER_PREFIX.length());
  }
}
