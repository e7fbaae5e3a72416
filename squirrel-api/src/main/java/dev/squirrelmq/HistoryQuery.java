package dev.squirrelmq;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which part of the history to read.
 *
 * @param from an hour before {@code to} by default
 * @param to now by default
 * @param step a minute or more; by default one that gives at most 360 intervals
 * @param subscription null for all that the caller may see
 */
public record HistoryQuery(
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable Duration step,
    @Nullable String subscription) {
  public static final HistoryQuery LAST_HOUR = new HistoryQuery(null, null, null, null);

  public HistoryQuery {
    Rules.duration("step", step, Duration.ofMinutes(1), Limits.LONGEST_DELAY);
    if (from != null && to != null && from.isAfter(to)) {
      throw Rules.broken("from", from.toString(), "must not be after to, which is " + to);
    }
  }

  public HistoryQuery withSubscription(String name) {
    return new HistoryQuery(from, to, step, name);
  }
}
