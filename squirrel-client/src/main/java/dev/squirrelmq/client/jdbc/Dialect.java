package dev.squirrelmq.client.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** The kinds of database that the outbox and the inbox work on. */
public enum Dialect {
  POSTGRESQL,
  /** MariaDB too. */
  MYSQL,
  H2;

  public static Dialect of(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "PostgreSQL" -> POSTGRESQL;
      case "MySQL", "MariaDB" -> MYSQL;
      case "H2" -> H2;
      default ->
          throw new SQLException(
              "the outbox and the inbox work on PostgreSQL, MySQL, MariaDB and H2, not " + product);
    };
  }
}
