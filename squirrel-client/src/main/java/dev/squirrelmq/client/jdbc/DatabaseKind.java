package dev.squirrelmq.client.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kinds of database that the outbox and the inbox work on. MySQL's databases are schemas. */
public enum DatabaseKind {
  POSTGRESQL,
  /** MariaDB too. */
  MYSQL,
  H2;

  public static DatabaseKind of(Connection connection) throws SQLException {
    DatabaseKind dialect = find(connection);
    if (dialect == null) {
      throw new SQLException(
          "the outbox and the inbox work on PostgreSQL, MySQL, MariaDB and H2, not "
              + connection.getMetaData().getDatabaseProductName());
    }
    return dialect;
  }

  /** Null for any other kind of database. */
  public static @Nullable DatabaseKind find(Connection connection) throws SQLException {
    return switch (connection.getMetaData().getDatabaseProductName()) {
      case "PostgreSQL" -> POSTGRESQL;
      case "MySQL", "MariaDB" -> MYSQL;
      case "H2" -> H2;
      default -> null;
    };
  }

  /** Asks the server, since a driver does not notice a {@code USE} or a {@code SET search_path}. */
  public @Nullable String currentSchema(Connection connection) throws SQLException {
    return first(connection, this == MYSQL ? "SELECT DATABASE()" : "SELECT CURRENT_SCHEMA");
  }

  /** The schema that the connection had at its login. Call it inside a transaction. */
  @Nullable String loginSchema(Connection connection) throws SQLException {
    if (this == POSTGRESQL) {
      execute(connection, "SET LOCAL search_path TO DEFAULT");
      return currentSchema(connection);
    }
    if (this == H2) {
      return "PUBLIC";
    }
    String[] hostAndDatabase = Location.addressOf(connection).split("/+", 3);
    return hostAndDatabase.length == 3 && !hostAndDatabase[2].isEmpty() ? hostAndDatabase[2] : null;
  }

  /** The schema in which the connection finds the table by its bare name; null if it does not. */
  @Nullable String schemaOf(Connection connection, String table) throws SQLException {
    if (this == POSTGRESQL) {
      String sql =
          """
          SELECT nspname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
          WHERE pg_class.oid = to_regclass(?)
          """;
      return first(connection, sql, table);
    }
    String schema = currentSchema(connection);
    return schema != null && has(connection, schema, table) ? schema : null;
  }

  boolean has(Connection connection, String schema, String table) throws SQLException {
    String sql =
        """
        SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES
        WHERE TABLE_SCHEMA = ? AND LOWER(TABLE_NAME) = ?
        """;
    return first(connection, sql, schema, table) != null;
  }

  public boolean isReplica(Connection connection) throws SQLException {
    String sql =
        switch (this) {
          case POSTGRESQL -> "SELECT CASE WHEN pg_is_in_recovery() THEN 1 ELSE 0 END";
          case MYSQL -> "SELECT @@global.read_only";
          case H2 -> "SELECT 0";
        };
    return !Set.of("0", "OFF").contains(String.valueOf(first(connection, sql)));
  }

  /**
   * Given a list of keys, MySQL may scan the table, and wait for rows that open transactions have
   * added. The join makes it look each key up. Druid's wall filter refuses a union without a FROM.
   */
  String deleteByIds(String table, List<Long> ids) {
    if (this != MYSQL || ids.size() == 1) {
      return "DELETE FROM %s WHERE id IN (%s)".formatted(table, Database.places(ids));
    }
    return """
    DELETE %1$s FROM (SELECT ? AS listed_id FROM DUAL%2$s) listed
    STRAIGHT_JOIN %1$s FORCE INDEX (PRIMARY) WHERE id = listed_id
    """
        .formatted(table, " UNION ALL SELECT ? FROM DUAL".repeat(ids.size() - 1));
  }

  String qualify(String schema, String table) {
    String quote = this == MYSQL ? "`" : "\"";
    return quote + schema.replace(quote, quote + quote) + quote + "." + table;
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static @Nullable String first(Connection connection, String sql, Object... values)
      throws SQLException {
    List<String> found = Database.query(connection, sql, row -> row.getString(1), values);
    return found.isEmpty() ? null : found.get(0);
  }
}
