package dev.squirrelmq.client.inbox;

import dev.squirrelmq.client.jdbc.Database;
import dev.squirrelmq.client.jdbc.Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.List;

/** The SQL of the inbox. */
final class InboxTable implements Marks {
  private static final String INTO =
      " INTO squirrel_inbox (subscription, message_id, marked_at) VALUES (?, ?, ?)";

  private final Database database;

  InboxTable(Database database) {
    this.database = database;
  }

  /** The primary key makes a second copy wait here until the first has committed or rolled back. */
  boolean add(Connection connection, String subscription, String messageId, long now)
      throws SQLException {
    String sql =
        switch (Dialect.of(connection)) {
          case POSTGRESQL -> "INSERT" + INTO + " ON CONFLICT DO NOTHING";
          case MYSQL -> "INSERT IGNORE" + INTO;
          case H2 -> "INSERT" + INTO;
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

  @Override
  public List<String> subscriptionsWithMarksBefore(long time) throws SQLException {
    return database.query(
        "SELECT subscription FROM squirrel_inbox GROUP BY subscription HAVING MIN(marked_at) < ?",
        row -> row.getString(1),
        time);
  }

  @Override
  public void renew(String subscription, List<String> messageIds, long before, long now)
      throws SQLException {
    List<String> ageing =
        database.query(
            """
            SELECT message_id FROM squirrel_inbox
            WHERE subscription = ? AND marked_at < ? AND message_id IN (%s)
            """
                .formatted(Database.places(messageIds)),
            row -> row.getString(1),
            subscription,
            before,
            messageIds);
    database.updateEach(
        "UPDATE squirrel_inbox SET marked_at = ? WHERE subscription = ? AND message_id = ?",
        ageing,
        id -> List.of(now, subscription, id));
  }

  @Override
  public boolean removeSome(String subscription, long before) throws SQLException {
    List<String> old =
        database.query(
            "SELECT message_id FROM squirrel_inbox WHERE subscription = ? AND marked_at < ? LIMIT 1000",
            row -> row.getString(1),
            subscription,
            before);
    database.updateEach(
        "DELETE FROM squirrel_inbox WHERE subscription = ? AND message_id = ? AND marked_at < ?",
        old,
        id -> List.of(subscription, id, before));
    return !old.isEmpty();
  }
}
