package dev.squirrelmq.engine.history;

import dev.squirrelmq.Durations;
import dev.squirrelmq.HistoryQuery;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.rules.Millis;
import dev.squirrelmq.engine.spi.store.HistoryTable.Span;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The intervals of one reply. They start at multiples of the step since 1970, so that every reader
 * gets the same intervals.
 *
 * @param from an instant in the first interval
 * @param to the first instant that no interval needs to hold
 */
record Intervals(long from, long to, long step) {
  private static final int MOST = 11_000;
  private static final int MOST_BY_DEFAULT = 360;
  private static final List<Duration> DEFAULT_STEPS =
      Stream.of(1, 5, 15, 60, 180).map(Duration::ofMinutes).toList();

  /** Leaves out the future, and the past that is no longer kept. */
  static Intervals of(HistoryQuery query, long now) {
    long to = query.to() == null ? now + 1 : Math.min(now + 1, Millis.of(query.to()));
    long wantedFrom = query.from() == null ? to - Span.HOUR.millis() : Millis.of(query.from());
    long from = Math.max(wantedFrom, now - HistoryPruner.KEPT.toMillis());
    Duration step =
        query.step() != null
            ? query.step()
            : DEFAULT_STEPS.stream()
                .filter(each -> (to - from) / each.toMillis() < MOST_BY_DEFAULT)
                .findFirst()
                .orElseThrow();
    Intervals intervals = new Intervals(from, to, step.toMillis()).inWhole(Span.MINUTE);
    if (intervals.count() > MOST) {
      throw Rules.broken(
          "step",
          Durations.format(step),
          "gives %d intervals; at most %d are allowed, so use a longer step or a shorter range"
              .formatted(intervals.count(), MOST));
    }
    return intervals;
  }

  /** The same range, with the step rounded up to a multiple of the span. */
  Intervals inWhole(Span span) {
    return new Intervals(from, to, span.startOf(step + span.millis() - 1));
  }

  /** The longest span whose snapshots fall on the start of every interval. */
  Span span() {
    return step % Span.HOUR.millis() == 0 ? Span.HOUR : Span.MINUTE;
  }

  int count() {
    return from >= to ? 0 : (int) ((to - 1 - start(0)) / step + 1);
  }

  long start(int index) {
    return from - Math.floorMod(from, step) + index * step;
  }
}
