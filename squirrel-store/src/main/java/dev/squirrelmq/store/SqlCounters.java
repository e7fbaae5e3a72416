package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.CounterTable;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The table {@code counter}. */
record SqlCounters(Sql sql) implements CounterTable {
  private static final String SELECT =
      "SELECT subscription_id, pending, dead, delivered, routed, failed, backing_off, last_error, pulled_at FROM counter";
  private static final Bulk FIND = new Bulk(SELECT + " WHERE subscription_id = :long");
  private static final Bulk OLDEST =
      new Bulk(
          "SELECT subscription_id, owed_since FROM delivery WHERE subscription_id = :long ORDER BY message_id LIMIT 1");
  private static final Bulk ADD =
      new Bulk(
          """
      UPDATE counter SET pending = pending + :long, dead = dead + :long, delivered = delivered + :long,
        routed = routed + :long, failed = failed + :long, backing_off = coalesce(:bool, backing_off),
        last_error = coalesce(:text, last_error), pulled_at = coalesce(:long, pulled_at),
        touched_at = coalesce(:long, touched_at)
      WHERE subscription_id = :long
      """);

  @Override
  public List<Counter> find(Collection<Long> subscriptionIds) {
    return sql.queryEach(FIND, SqlCounters::read, subscriptionIds, Sql::row);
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
        "SELECT subscription_id FROM counter WHERE touched_at >= ?", Row::number, time);
  }

  @Override
  public Map<Long, Long> oldestPending(Collection<Long> subscriptionIds) {
    return sql.mapEach(OLDEST, Row::number, subscriptionIds);
  }

  @Override
  public void add(List<Change> changes) {
    sql.updateEach(
        ADD,
        changes,
        change ->
            Sql.row(
                change.counts().pending(),
                change.counts().dead(),
                change.counts().delivered(),
                change.counts().routed(),
                change.counts().failed(),
                change.backingOff(),
                change.lastError(),
                change.pulledAt(),
                change.touchedAt(),
                change.subscriptionId()));
  }

  @Override
  public boolean needsFollowUp(long subscriptionId) {
    return sql.first(
            "SELECT needs_follow_up FROM counter WHERE subscription_id = ?",
            Row::flag,
            subscriptionId)
        .orElse(false);
  }

  @Override
  public void setNeedsFollowUp(long subscriptionId, boolean needed) {
    sql.update(
        "UPDATE counter SET needs_follow_up = ? WHERE subscription_id = ?", needed, subscriptionId);
  }

  private static Counter read(Row row) throws SQLException {
    return new Counter(
        row.number(),
        new Counter.Counts(row.number(), row.number(), row.number(), row.number(), row.number()),
        row.flag(),
        row.textOrNull(),
        row.number());
  }
}
