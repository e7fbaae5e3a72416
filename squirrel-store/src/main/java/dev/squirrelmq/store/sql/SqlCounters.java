package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.CounterTable;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The table {@code counter}. */
record SqlCounters(SqlSession sql) implements CounterTable {
  private static final String SELECT = "SELECT " + Columns.COUNTER + " FROM {counter}";

  @Override
  public List<Counter> find(Collection<Long> subscriptionIds) {
    return sql.queryEach(
        BulkOperation.FIND_COUNTERS, SqlCounters::read, subscriptionIds, SqlSession::row);
  }

  @Override
  public List<Counter> of(long appId) {
    return sql.query(SELECT + " WHERE app_id = ?", SqlCounters::read, appId);
  }

  @Override
  public List<Counter> busy() {
    return sql.query(SELECT + " WHERE pending > 0 OR dead > 0 OR backing_off", SqlCounters::read);
  }

  @Override
  public List<Long> touchedSince(long time) {
    return sql.query(
        "SELECT subscription_id FROM {counter} WHERE touched_at >= ?", ResultRow::number, time);
  }

  @Override
  public Map<Long, Long> withUnscreened() {
    return sql
        .query(
            "SELECT subscription_id, app_id FROM {counter} WHERE unscreened > 0",
            row -> Map.entry(row.number(), row.number()))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public Map<Long, Long> oldestPending(Collection<Long> subscriptionIds) {
    return sql.mapEach(BulkOperation.FIND_OLDEST_PENDING, ResultRow::number, subscriptionIds);
  }

  @Override
  public Optional<Long> oldestPendingExceptEvents(long subscriptionId) {
    return sql.first(
        """
        SELECT owed_since FROM {delivery}
        WHERE subscription_id = ? AND (SELECT origin FROM {message} WHERE id = message_id) <> 'event'
        ORDER BY message_id LIMIT 1""",
        ResultRow::number,
        subscriptionId);
  }

  @Override
  public void add(List<Change> changes) {
    sql.updateEach(
        BulkOperation.UPDATE_COUNTERS,
        changes,
        change ->
            SqlSession.row(
                change.counts().pending(),
                change.counts().dead(),
                change.counts().delivered(),
                change.counts().routed(),
                change.counts().failed(),
                change.counts().unscreened(),
                change.counts().died(),
                change.backingOff(),
                change.lastError(),
                change.pulledAt(),
                change.touchedAt(),
                change.subscriptionId()));
  }

  @Override
  public boolean needsFollowUp(long subscriptionId) {
    return sql.first(
            "SELECT needs_follow_up FROM {counter} WHERE subscription_id = ?",
            ResultRow::flag,
            subscriptionId)
        .orElse(false);
  }

  @Override
  public void setNeedsFollowUp(long subscriptionId, boolean needed) {
    sql.update(
        "UPDATE {counter} SET needs_follow_up = ? WHERE subscription_id = ?",
        needed,
        subscriptionId);
  }

  private static Counter read(ResultRow row) throws SQLException {
    return new Counter(
        row.number(),
        new Counter.Counts(
            row.number(),
            row.number(),
            row.number(),
            row.number(),
            row.number(),
            row.number(),
            row.number()),
        row.flag(),
        row.textOrNull(),
        row.number());
  }
}
