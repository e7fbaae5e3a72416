package dev.squirrelmq.client.inbox;

import dev.squirrelmq.client.jdbc.Database;
import dev.squirrelmq.client.jdbc.DatabaseKind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.List;

/**
 * The SQL of the inbox, on one table.
 *
 * @param name the table's, with its schema
 */
record InboxTable(String name, DatabaseKind dialect, Database database) implements MarkStore {
  private static final int MYSQL_TABLE_DEFINITION_CHANGED = 1412;

  /** The primary key makes a second copy wait here until the first has committed or rolled back. */
  boolean add(Connection connection, String subscription, String messageId, long now)
      throws SQLException {
    String into = " INTO " + name + " (subscription, message_id, marked_at) VALUES (?, ?, ?)";
    String sql =
        switch (dialect) {
          case POSTGRESQL -> "INSERT" + into + " ON CONFLICT DO NOTHING";
          case MYSQL -> "INSERT IGNORE" + into;
          case H2 -> "INSERT" + into;
        };
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      insert.setString(1, subscription);
      insert.setString(2, messageId);
      insert.setLong(3, now);
      return insert.executeUpdate() > 0;
    } catch (SQLIntegrityConstraintViolationException duplicate) {
      return false;
    }
  }

  /** Whether the connection is still in the transaction that added the mark at this time. */
  boolean holds(Connection connection, String subscription, String messageId, long time)
      throws SQLException {
    String sql = "SELECT marked_at FROM " + name + " WHERE subscription = ? AND message_id = ?";
    try {
      return Database.query(connection, sql, row -> row.getLong(1), subscription, messageId)
          .contains(time);
    } catch (SQLException e) {
      if (isOlderThanTheTable(e)) {
        // A transaction that began after a rollback would be younger.
        return true;
      }
      throw e;
    }
  }

  static List<String> marksOf(
      Connection connection, String table, List<String> subscriptions, String messageId)
      throws SQLException {
    String sql =
        "SELECT subscription FROM %s WHERE subscription IN (%s) AND message_id = ?"
            .formatted(table, Database.places(subscriptions));
    try {
      return Database.query(connection, sql, row -> row.getString(1), subscriptions, messageId);
    } catch (SQLException e) {
      if (isOlderThanTheTable(e)) {
        return List.of();
      }
      throw e;
    }
  }

  /** MySQL lets a transaction write to a table that is newer than its snapshot, but not read it. */
  private static boolean isOlderThanTheTable(SQLException e) {
    return e.getErrorCode() == MYSQL_TABLE_DEFINITION_CHANGED;
  }

  @Override
  public List<String> subscriptionsWithMarksBefore(long time) throws SQLException {
    return database.query(
        "SELECT subscription FROM " + name + " GROUP BY subscription HAVING MIN(marked_at) < ?",
        row -> row.getString(1),
        time);
  }

  @Override
  public void renew(String subscription, List<String> messageIds, long before, long now)
      throws SQLException {
    List<String> ageing =
        database.query(
            """
            SELECT message_id FROM %s
            WHERE subscription = ? AND marked_at < ? AND message_id IN (%s)
            """
                .formatted(name, Database.places(messageIds)),
            row -> row.getString(1),
            subscription,
            before,
            messageIds);
    database.updateEach(
        "UPDATE " + name + " SET marked_at = ? WHERE subscription = ? AND message_id = ?",
        ageing,
        id -> List.of(now, subscription, id));
  }

  @Override
  public List<String> oldest(String subscription, long before) throws SQLException {
    return database.query(
        "SELECT message_id FROM "
            + name
            + " WHERE subscription = ? AND marked_at < ? ORDER BY marked_at LIMIT 1000",
        row -> row.getString(1),
        subscription,
        before);
  }

  @Override
  public void remove(String subscription, List<String> messageIds, long before)
      throws SQLException {
    database.updateEach(
        "DELETE FROM " + name + " WHERE subscription = ? AND message_id = ? AND marked_at < ?",
        messageIds,
        id -> List.of(subscription, id, before));
  }
}
