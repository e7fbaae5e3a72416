package dev.squirrelmq.client.inbox;

import java.sql.SQLException;
import java.util.List;

/** What cleaning up needs from an inbox's storage. Times are milliseconds since the epoch. */
interface Marks {
  List<String> subscriptionsWithMarksBefore(long time) throws SQLException;

  /** Dates anew those of these messages' marks that are older than {@code before}. */
  void renew(String subscription, List<String> messageIds, long before, long now)
      throws SQLException;

  /** Removes up to 1000 marks that are older than the time; false if there were none. */
  boolean removeSome(String subscription, long before) throws SQLException;
}
