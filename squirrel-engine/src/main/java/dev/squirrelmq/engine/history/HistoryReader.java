package dev.squirrelmq.engine.history;

import dev.squirrelmq.History;
import dev.squirrelmq.HistoryQuery;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.HistoryTable;
import dev.squirrelmq.engine.spi.store.HistoryTable.Span;
import dev.squirrelmq.engine.spi.store.HistoryTable.Totals;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Answers one caller's query. An interval's figures are the difference of the totals at its two
 * ends.
 */
public record HistoryReader(HistoryTable table, Access access, long now) {
  public History read(HistoryQuery query) {
    Intervals intervals = Intervals.of(query, now);
    if (query.subscription() != null) {
      return ofSubscriptions(List.of(access.subscription(query.subscription())), intervals);
    }
    if (access.isClient()) {
      return ofSubscriptions(access.subscriptions(), intervals);
    }
    long appId = access.app().id();
    return history(intervals, Map.of(appId, table.ofApp(appId)));
  }

  private History ofSubscriptions(List<SubscriptionRow> subscriptions, Intervals wanted) {
    Map<Long, Totals> present = new HashMap<>();
    subscriptions.forEach(row -> present.put(row.id(), table.ofSubscription(row.id())));
    boolean inHours = present.keySet().stream().anyMatch(id -> lacksMinutes(id, wanted));
    return history(inHours ? wanted.inWhole(Span.HOUR) : wanted, present);
  }

  /**
   * Whether the subscription has changed since the range began, in an hour whose minutes are no
   * longer kept.
   */
  private boolean lacksMinutes(long subscriptionId, Intervals wanted) {
    long minutesSince = now - HistoryPruner.SUBSCRIPTION_MINUTES_KEPT.toMillis();
    if (wanted.start(0) >= minutesSince) {
      return false;
    }
    long hour = Span.HOUR.startOf(wanted.start(0));
    return !table.snapshots(subscriptionId, Span.HOUR, hour, hour).headMap(minutesSince).isEmpty();
  }

  /** The sum of some series, which are given with their present totals. */
  private History history(Intervals intervals, Map<Long, Totals> series) {
    int count = intervals.count();
    Totals[] ends = new Totals[count + 1];
    Arrays.fill(ends, Totals.ZERO);
    series.forEach(
        (id, present) -> {
          NavigableMap<Long, Totals> snapshots =
              table.snapshots(id, intervals.span(), intervals.start(0), intervals.start(count));
          for (int i = 0; i <= count; i++) {
            Map.Entry<Long, Totals> next = snapshots.ceilingEntry(intervals.start(i));
            ends[i] = ends[i].plus(next == null ? present : next.getValue());
          }
        });
    long[] published = increases(ends, Totals::published);
    long[] delivered = increases(ends, Totals::delivered);
    long[] failed = increases(ends, Totals::failed);
    long[] died = increases(ends, Totals::died);
    return new History(
        Duration.ofMillis(intervals.step()),
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new History.Interval(
                        Instant.ofEpochMilli(intervals.start(i)),
                        published[i],
                        delivered[i],
                        failed[i],
                        died[i],
                        shownPending(ends[i + 1])))
            .toList());
  }

  /**
   * A total can fall, when a broker gives a handed-off delivery back or the clock is set back. That
   * is taken off the intervals before, so no figure is negative.
   */
  private static long[] increases(Totals[] ends, ToLongFunction<Totals> figure) {
    long[] increases = new long[ends.length - 1];
    long later = figure.applyAsLong(ends[ends.length - 1]);
    for (int i = increases.length - 1; i >= 0; i--) {
      long earlier = Math.min(later, figure.applyAsLong(ends[i]));
      increases[i] = later - earlier;
      later = earlier;
    }
    return increases;
  }

  private long shownPending(Totals totals) {
    return totals.pending() - (access.hasFilter() ? totals.unscreened() : 0);
  }
}
