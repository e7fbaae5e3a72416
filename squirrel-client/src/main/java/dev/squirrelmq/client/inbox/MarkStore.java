package dev.squirrelmq.client.inbox;

import java.sql.SQLException;
import java.util.List;

/** What cleaning up needs from an inbox's storage. Times are milliseconds since the epoch. */
interface MarkStore {
  List<String> subscriptionsWithMarksBefore(long time) throws SQLException;

  /** Gives a new timestamp to each of these messages' marks that is older than {@code before}. */
  void renew(String subscription, List<String> messageIds, long before, long now)
      throws SQLException;

  /** The messages of up to 1000 marks that are older than the time, the oldest first. */
  List<String> oldest(String subscription, long before) throws SQLException;

  /** Removes each of these messages' marks that is still older than {@code before}. */
  void remove(String subscription, List<String> messageIds, long before) throws SQLException;
}
