package dev.squirrelmq.http;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The memory of one event loop's webhook requests whose signatures are not checked yet. Anyone can
 * send those, so they have a budget apart from callers with a token. When the budget is full, the
 * oldest request is refused. A genuine sender finishes quickly, so a crowd of stalled requests
 * cannot keep it out.
 */
final class UnverifiedBodies {
  private final long budget;
  private final Map<WebhookBody, Long> oldestFirst = new LinkedHashMap<>();
  private long used;

  UnverifiedBodies(long budget) {
    this.budget = budget;
  }

  /** A request that is alone always stays, so that the largest body can pass in any heap. */
  void grow(WebhookBody body, long bytes) {
    oldestFirst.merge(body, bytes, Long::sum);
    used += bytes;
    while (used > budget && oldestFirst.size() > 1) {
      WebhookBody oldest = oldestFirst.keySet().iterator().next();
      remove(oldest);
      oldest.evict();
    }
  }

  void remove(WebhookBody body) {
    used -= requireNonNullElse(oldestFirst.remove(body), 0L);
  }
}
