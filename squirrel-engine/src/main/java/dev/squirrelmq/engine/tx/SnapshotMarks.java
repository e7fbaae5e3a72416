package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.spi.store.HistoryTable.Slot;
import dev.squirrelmq.engine.spi.store.HistoryTable.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Remembers which snapshots of the history this node has asked for, so that most transactions ask
 * for none. The store ignores a snapshot that it has, so forgetting is safe. Only the writer's
 * thread uses it.
 */
final class SnapshotMarks {
  private final Map<Long, Long> minuteBySeries = new HashMap<>();
  private long hour;

  /** The snapshots that a series needs before it changes now. They count as taken from here on. */
  List<Slot> take(long seriesId, long now) {
    if (Span.HOUR.startOf(now) != hour) {
      hour = Span.HOUR.startOf(now);
      forget();
    }
    long minute = Span.MINUTE.startOf(now);
    Long marked = minuteBySeries.put(seriesId, minute);
    if (marked == null) {
      return List.of(new Slot(seriesId, Span.MINUTE, minute), new Slot(seriesId, Span.HOUR, hour));
    }
    return marked == minute ? List.of() : List.of(new Slot(seriesId, Span.MINUTE, minute));
  }

  /** For after a rollback, which has undone some snapshots. */
  void forget() {
    minuteBySeries.clear();
  }
}
