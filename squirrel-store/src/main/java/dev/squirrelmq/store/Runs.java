package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.Pending;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Pending deliveries, sorted by whether they stand side by side in their table. One statement on
 * such a run takes less than half the time of one on each row.
 *
 * @param found the runs of rows that are stored with the given turn and deadline
 * @param inRuns the rows in those
 * @param others the rows that were not looked for, or not found so
 */
record Runs(List<Run> found, List<Pending> inRuns, List<Pending> others) {
  /** Fewer rows of a subscription do not pay for the query. */
  private static final int WORTHWHILE = 64;

  static Runs among(Sql sql, List<Pending> rows) {
    if (rows.size() < WORTHWHILE) {
      return new Runs(List.of(), List.of(), rows);
    }
    Runs runs = new Runs(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    rows.stream()
        .collect(Collectors.groupingBy(row -> row.key().subscriptionId()))
        .forEach(
            (subscriptionId, own) ->
                runs.others.addAll(
                    own.size() < WORTHWHILE ? own : runs.search(sql, subscriptionId, own)));
    return runs;
  }

  /** Returns the rows that are in no run. It gives up where too many others lie between them. */
  private List<Pending> search(Sql sql, long subscriptionId, List<Pending> rows) {
    Map<Long, Pending> unseen = new HashMap<>();
    LongSummaryStatistics span = new LongSummaryStatistics();
    for (Pending row : rows) {
      unseen.put(row.key().messageId(), row);
      span.accept(row.key().messageId());
    }
    List<Stored> table =
        sql.query(
            """
            SELECT message_id, turn, wait_until FROM delivery
            WHERE subscription_id = ? AND message_id BETWEEN ? AND ? ORDER BY message_id LIMIT ? + 0
            """,
            row -> new Stored(row.number(), row.integer(), row.number()),
            subscriptionId,
            span.getMin(),
            span.getMax(),
            2 * rows.size());
    boolean inRun = false;
    for (Stored stored : table) {
      Pending row = unseen.get(stored.id());
      boolean same =
          row != null && row.tries().turn() == stored.turn() && row.until() == stored.until();
      if (same) {
        inRuns.add(unseen.remove(stored.id()));
        long first = inRun ? found.remove(found.size() - 1).first() : stored.id();
        found.add(new Run(subscriptionId, first, stored.id()));
      }
      inRun = same;
    }
    return List.copyOf(unseen.values());
  }

  /** A subscription's deliveries from one message id to another, both included. */
  record Run(long subscriptionId, long first, long last) {
    static Run of(Pending row) {
      return new Run(row.key().subscriptionId(), row.key().messageId(), row.key().messageId());
    }
  }

  private record Stored(long id, int turn, long until) {}
}
