package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.CleanupTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removal that spans tables. */
record SqlCleanup(Sql sql) implements CleanupTable {
  private static final Bulk AT_REST =
      new Bulk(
          """
      SELECT id, size FROM message
      WHERE id = :long AND %s <> 'scheduled' AND coalesce(moved_at, deliver_at) <= :long
        AND NOT EXISTS (SELECT 1 FROM delivery WHERE message_id + 0 = message.id + 0)
        AND NOT EXISTS (SELECT 1 FROM finished WHERE message_id = message.id AND (pinned OR finished_at > :long))
      """
              .formatted(SqlMessages.STATE));
  private static final Bulk OWED_SINCE =
      new Bulk(
          """
      SELECT id FROM message
      WHERE id = :long AND published_at <= :long AND deliver_at <= :long
        AND NOT EXISTS (SELECT 1 FROM replay
                        WHERE message_id = message.id AND subscription_id = :long AND replayed_at > :long)
      """);
  private static final Bulk NOTE_REPLAY =
      new Bulk(
          "INSERT INTO replay (message_id, subscription_id, replayed_at) VALUES (:long, :long, :long)");
  private static final Bulk FORGET_REPLAY =
      new Bulk("DELETE FROM replay WHERE message_id = :long AND subscription_id = :long");
  private static final Bulk DEAD =
      new Bulk(
          "SELECT subscription_id FROM finished WHERE message_id = :long AND dead_reason IS NOT NULL");
  private static final List<Bulk> REMOVE_MESSAGE =
      List.of(
          new Bulk("DELETE FROM attempt WHERE message_id = :long"),
          new Bulk("DELETE FROM replay WHERE message_id = :long"),
          new Bulk("DELETE FROM finished WHERE message_id = :long"),
          new Bulk("DELETE FROM message WHERE id = :long"));

  @Override
  public Map<Long, Integer> atRest(Collection<Long> messageIds, long cutoff) {
    return sql
        .queryEach(
            AT_REST,
            row -> Map.entry(row.number(), row.integer()),
            messageIds,
            id -> Sql.row(id, cutoff, cutoff))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public Map<Long, Long> removeMessages(List<Long> messageIds) {
    Map<Long, Long> dead =
        sql.queryEach(DEAD, Row::number, messageIds, Sql::row).stream()
            .collect(Collectors.groupingBy(id -> id, Collectors.counting()));
    REMOVE_MESSAGE.forEach(remove -> sql.updateEach(remove, messageIds, Sql::row));
    return dead;
  }

  @Override
  public List<Long> owedSince(long subscriptionId, Collection<Long> messageIds, long cutoff) {
    return sql.queryEach(
        OWED_SINCE,
        Row::number,
        messageIds,
        id -> Sql.row(id, cutoff, cutoff, subscriptionId, cutoff));
  }

  @Override
  public void noteReplay(long subscriptionId, Collection<Long> messageIds, long now) {
    sql.updateEach(FORGET_REPLAY, messageIds, id -> Sql.row(id, subscriptionId));
    sql.updateEach(NOTE_REPLAY, messageIds, id -> Sql.row(id, subscriptionId, now));
  }

  @Override
  public List<Long> deletedApps() {
    return sql.query("SELECT id FROM app WHERE deleted", Row::number);
  }

  @Override
  public void removeApp(long appId) {
    Stream.of(
            "DELETE FROM order_key WHERE subscription_id IN (SELECT id FROM subscription WHERE app_id = ?)",
            "DELETE FROM allowance WHERE holder_id IN (SELECT id FROM subscription WHERE app_id = ?)",
            "DELETE FROM allowance WHERE holder_id IN (SELECT id FROM access_key WHERE app_id = ?)",
            "DELETE FROM allowance WHERE holder_id = ?",
            "DELETE FROM subscription WHERE app_id = ?",
            "DELETE FROM access_key WHERE app_id = ?",
            "DELETE FROM source WHERE app_id = ?",
            "DELETE FROM app WHERE id = ?")
        .forEach(statement -> sql.update(statement, appId));
  }

  @Override
  public List<Deleted> deletedSubscriptions(int limit) {
    return sql.query(
        """
        SELECT id, app_id, is_open FROM (
          SELECT s.id, s.app_id,
            EXISTS (SELECT 1 FROM delivery WHERE subscription_id = s.id)
              OR EXISTS (SELECT 1 FROM finished WHERE subscription_id = s.id AND state = 'dead') AS is_open
          FROM subscription s JOIN app a ON a.id = s.app_id
          WHERE s.deleted AND NOT a.deleted) gone
        WHERE is_open OR NOT EXISTS (SELECT 1 FROM finished WHERE subscription_id = gone.id)
        LIMIT ?
        """,
        row -> new Deleted(row.number(), row.number(), row.flag()),
        limit);
  }

  @Override
  public void removeSubscription(long subscriptionId) {
    Stream.of(
            """
        UPDATE app SET pruned_version = s.version FROM subscription s
        WHERE s.id = ? AND app.id = s.app_id AND app.pruned_version < s.version
        """,
            "DELETE FROM order_key WHERE subscription_id = ?",
            "DELETE FROM allowance WHERE holder_id = ?",
            "DELETE FROM subscription WHERE id = ?")
        .forEach(statement -> sql.update(statement, subscriptionId));
  }
}
