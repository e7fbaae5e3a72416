package dev.squirrelmq.client.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The kinds of database that the outbox and the inbox work on. */
public enum Dialect {
  POSTGRESQL,
  /** MariaDB too. */
  MYSQL,
  H2;

  boolean isOf(Connection connection) throws SQLException {
    return this == find(connection.getMetaData().getDatabaseProductName());
  }

  public static Dialect of(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    Dialect dialect = find(product);
    if (dialect == null) {
      throw new SQLException(
          "the outbox and the inbox work on PostgreSQL, MySQL, MariaDB and H2, not " + product);
    }
    return dialect;
  }

  private static @Nullable Dialect find(String product) {
    return switch (product) {
      case "PostgreSQL" -> POSTGRESQL;
      case "MySQL", "MariaDB" -> MYSQL;
      case "H2" -> H2;
      default -> null;
    };
  }
}
