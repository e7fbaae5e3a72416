package dev.squirrelmq;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A message as a subscriber receives it. */
public record Message(
    String id,
    String topic,
    Body body,
    Instant publishedAt,
    String publishedBy,
    @Nullable String tenant,
    @Nullable String orderKey,
    Map<String, String> headers,
    @Nullable String traceparent) {

  /**
   * The header for a publisher's logging context. Client keys and public addresses never get it.
   */
  public static final String LOG_CONTEXT = "squirrel.mdc";

  /** The header for the W3C trace state that belongs to {@link #traceparent}. */
  public static final String TRACE_STATE = "tracestate";

  /** A header's value, by its name in any letter case. */
  public Optional<String> header(String name) {
    return headers.entrySet().stream()
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
