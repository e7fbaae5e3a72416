package dev.squirrelmq.store.mysql;

import dev.squirrelmq.store.sql.BulkStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SQL with the values of its parameters.
 *
 * @param bytes the most that it can take as text
 * @param binary whether it needs the binary protocol, because a large body could double as text
 */
record BoundSql(String text, List<@Nullable Object> values, long bytes, boolean binary) {
  static BoundSql of(String text) {
    return new BoundSql(text, List.of(), text.length(), false);
  }

  /** Joins neighbours with semicolons, as far as they fit one packet. */
  static List<BoundSql> join(List<BoundSql> parts) {
    Deque<BoundSql> packets = new ArrayDeque<>();
    for (BoundSql part : parts) {
      boolean fits = !packets.isEmpty() && packets.getLast().hasRoomFor(part);
      packets.add(fits ? packets.removeLast().followedBy(part) : part);
    }
    return List.copyOf(packets);
  }

  void run(Connection connection, BulkStatement.Execution execution) throws SQLException {
    try (PreparedStatement statement = prepare(connection)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      execution.execute(statement);
    }
  }

  /** A query must go through the pool's wrapper, or the pool would not end its snapshot. */
  private PreparedStatement prepare(Connection connection) throws SQLException {
    if (!binary) {
      return connection.prepareStatement(text);
    }
    return connection
        .unwrap(org.mariadb.jdbc.Connection.class)
        .prepareInternal(
            text,
            Statement.NO_GENERATED_KEYS,
            ResultSet.TYPE_FORWARD_ONLY,
            ResultSet.CONCUR_READ_ONLY,
            /* useBinary= */ true);
  }

  private boolean hasRoomFor(BoundSql next) {
    return !binary && !next.binary && bytes + next.bytes <= Packets.JOINED_BYTES;
  }

  private BoundSql followedBy(BoundSql next) {
    List<@Nullable Object> both = new ArrayList<>(values);
    both.addAll(next.values);
    return new BoundSql(text + "; " + next.text, both, bytes + next.bytes, false);
  }
}
