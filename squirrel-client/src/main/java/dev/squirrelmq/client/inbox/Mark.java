package dev.squirrelmq.client.inbox;

import java.sql.Connection;
import java.sql.SQLException;

/** A mark in a transaction that is still open. */
public final class Mark {
  /** Separates a subscription's name from a suffix that tells several marks of a message apart. */
  public static final String SUFFIX = "#";

  private final InboxTable table;
  private final Connection connection;
  private final String subscription;
  private final String messageId;
  private final long time;

  Mark(InboxTable table, Connection connection, String subscription, String messageId, long time) {
    this.table = table;
    this.connection = connection;
    this.subscription = subscription;
    this.messageId = messageId;
    this.time = time;
  }

  /**
   * Throws unless the transaction still holds the mark. After a deadlock MySQL rolls everything
   * back and goes on in a new transaction, so work that caught the error would commit only a part.
   */
  public void verify() throws SQLException {
    if (!table.holds(connection, subscription, messageId, time)) {
      throw new SQLException(
          "the database rolled the transaction back, as it does after a deadlock, and the work"
              + " caught that error and went on");
    }
  }

  static String subscriptionOf(String stored) {
    return stored.split(SUFFIX, -1)[0];
  }
}
