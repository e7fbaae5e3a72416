package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.HistoryTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The table {@code history}. */
record SqlHistory(SqlSession sql) implements HistoryTable {
  private static final String SNAPSHOTS =
      "SELECT started_at, "
          + Columns.TOTALS
          + " FROM {history} WHERE series_id = ? AND span = ? AND started_at >= ?";
  private static final int SUBSCRIPTIONS_PER_REMOVAL = 5;

  @Override
  public void snapshotSubscriptions(List<Slot> slots) {
    sql.updateEach(
        BulkOperation.SNAPSHOT_SUBSCRIPTIONS,
        slots,
        slot -> SqlSession.row(slot.span().minutes(), slot.startedAt(), slot.seriesId()));
  }

  @Override
  public void snapshotApps(Map<Slot, Long> published) {
    sql.updateEach(
        BulkOperation.SNAPSHOT_APPS,
        published.keySet(),
        slot ->
            SqlSession.row(
                slot.span().minutes(), slot.startedAt(), published.get(slot), slot.seriesId()));
  }

  @Override
  public Totals ofSubscription(long subscriptionId) {
    return sql.first(
            "SELECT " + Columns.COUNTER_TOTALS + " FROM {counter} WHERE subscription_id = ?",
            SqlHistory::read,
            subscriptionId)
        .orElse(Totals.ZERO);
  }

  @Override
  public Totals ofApp(long appId) {
    return sql.query(
            "SELECT max(a.published), "
                + Columns.APP_TOTALS
                + " FROM {app} a LEFT JOIN {counter} c ON c.app_id = a.id WHERE a.id = ?",
            SqlHistory::read,
            appId)
        .get(0);
  }

  @Override
  public NavigableMap<Long, Totals> snapshots(long seriesId, Span span, long from, long to) {
    ResultRow.Reader<Map.Entry<Long, Totals>> reader = row -> Map.entry(row.number(), read(row));
    NavigableMap<Long, Totals> found = new TreeMap<>();
    Stream.of(
            sql.query(
                SNAPSHOTS + " AND started_at < ?", reader, seriesId, span.minutes(), from, to),
            sql.query(
                SNAPSHOTS + " ORDER BY started_at LIMIT 1", reader, seriesId, span.minutes(), to))
        .flatMap(List::stream)
        .forEach(snapshot -> found.put(snapshot.getKey(), snapshot.getValue()));
    return found;
  }

  @Override
  public List<Long> appsWith(Span span, long before) {
    return seriesWith("{app}", span, before);
  }

  @Override
  public List<Long> subscriptionsWith(Span span, long before) {
    return seriesWith("{subscription}", span, before);
  }

  @Override
  public void remove(long seriesId, Span span, long before) {
    sql.update(
        "DELETE FROM {history} WHERE series_id = ? AND span = ? AND started_at < ?",
        seriesId,
        span.minutes(),
        before);
  }

  @Override
  public boolean removeSomeOf(long appId) {
    List<Long> ids =
        sql.query(
            """
        SELECT id FROM {subscription} s
        WHERE app_id = ? AND (SELECT span FROM {history} WHERE series_id = s.id LIMIT 1) > 0 LIMIT ?""",
            ResultRow::number,
            appId,
            SUBSCRIPTIONS_PER_REMOVAL);
    ids.forEach(id -> sql.update("DELETE FROM {history} WHERE series_id = ?", id));
    return !ids.isEmpty();
  }

  /** Keeps the totals of a subscription in its app's, before its counter is removed. */
  void retire(long appId, long subscriptionId) {
    Totals totals = ofSubscription(subscriptionId);
    sql.update(
        """
        UPDATE {app} SET retired_delivered = retired_delivered + ?, retired_failed = retired_failed + ?,
          retired_died = retired_died + ? WHERE id = ?""",
        totals.delivered(),
        totals.failed(),
        totals.died(),
        appId);
  }

  /** The subquery reads one index entry for each series, however long its history is. */
  private List<Long> seriesWith(String table, Span span, long before) {
    return sql.query(
        "SELECT id FROM "
            + table
            + " s WHERE (SELECT started_at FROM {history} WHERE series_id = s.id AND span = ? ORDER BY started_at LIMIT 1) < ?",
        ResultRow::number,
        span.minutes(),
        before);
  }

  private static Totals read(ResultRow row) throws SQLException {
    return new Totals(
        row.number(), row.number(), row.number(), row.number(), row.number(), row.number());
  }
}
