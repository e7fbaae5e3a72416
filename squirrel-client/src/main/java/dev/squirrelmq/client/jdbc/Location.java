package dev.squirrelmq.client.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Where a connection leads.
 *
 * @param address the JDBC URL, without its options and credentials
 * @param schema null on a kind of database that the outbox and the inbox do not work on
 */
public record Location(String address, String user, @Nullable String schema) {
  public static Location of(Connection connection) throws SQLException {
    DatabaseKind dialect = DatabaseKind.find(connection);
    return new Location(
        addressOf(connection),
        String.valueOf(connection.getMetaData().getUserName()),
        dialect == null ? null : dialect.currentSchema(connection));
  }

  /** The drivers answer this without a round trip. */
  static String addressOf(Connection connection) throws SQLException {
    return String.valueOf(connection.getMetaData().getURL())
        .replaceFirst("[?;].*", "")
        .replaceFirst("//.*@", "//")
        .replaceAll("(?i)password=[^,)]*", "");
  }

  /** ShardingSphere commits to each of its databases in turn, and hides which one a table is in. */
  static boolean isSharded(Connection connection) throws SQLException {
    Connection inner = connection.unwrap(Connection.class);
    return inner != null && inner.getClass().getName().startsWith("org.apache.shardingsphere.");
  }
}
