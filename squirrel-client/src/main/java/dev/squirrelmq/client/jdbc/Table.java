package dev.squirrelmq.client.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds and creates Squirrel's tables in the application's databases. Names come back with their
 * schema, so that they mean the same table on a connection that a tenant has switched.
 */
public enum Table {
  OUTBOX,
  INBOX;

  private static final int CREATION_TRIES = 3;

  private final String kind = name().toLowerCase(Locale.ROOT);

  public String bareName() {
    return "squirrel_" + kind;
  }

  /** The table that the bare name means on this connection; null if there is none. */
  public @Nullable String find(Connection connection) throws SQLException {
    DatabaseKind dialect = DatabaseKind.find(connection);
    if (dialect == null) {
      return null;
    }
    if (Location.isSharded(connection)) {
      return isQueryable(connection) ? bareName() : null;
    }
    String schema = dialect.schemaOf(connection, bareName());
    return schema == null ? null : dialect.qualify(schema, bareName());
  }

  /** The table in the database's own schema; null if there is none. */
  public @Nullable String find(Database database) throws SQLException {
    return database
        .transaction(
            connection -> {
              String found = find(connection);
              if (database.switchesSchema() && DatabaseKind.find(connection) != null) {
                // The last tenant may have left its schema on the connection.
                DatabaseKind dialect = DatabaseKind.of(connection);
                String login = dialect.loginSchema(connection);
                if (login != null && dialect.has(connection, login, bareName())) {
                  return Optional.of(dialect.qualify(login, bareName()));
                }
              }
              return Optional.ofNullable(found);
            })
        .orElse(null);
  }

  /** Creates the table in the database's own schema. */
  public String create(Database database) throws SQLException {
    String schema =
        database
            .transaction(
                connection ->
                    Optional.ofNullable(
                        database.switchesSchema()
                            ? DatabaseKind.of(connection).loginSchema(connection)
                            : DatabaseKind.of(connection).currentSchema(connection)))
            .orElse(null);
    return create(database, schema);
  }

  /**
   * Creates the table, also when instances race to. It takes a connection of its own, since MySQL
   * would commit the caller's transaction.
   */
  public String create(Database database, @Nullable String schema) throws SQLException {
    if (schema == null) {
      throw new SQLException("the JDBC URL of " + database + " names no schema for " + bareName());
    }
    for (int tries = 1; ; tries++) {
      try {
        return database.transaction(connection -> create(connection, schema));
      } catch (SQLException e) {
        if (tries == CREATION_TRIES) {
          throw new DatabaseException(
              "cannot create the table " + bareName() + " in " + database, e);
        }
      }
    }
  }

  /** The error for a table that is missing where Squirrel may not create it. */
  public SQLException missingIn(Database database) {
    return new SQLException(
        database + " has no table " + bareName() + ", and creating tables is turned off");
  }

  /** By default H2 confirms a commit up to half a second before it writes it. */
  public static void requireDurableCommits(Database database) throws SQLException {
    database.transaction(
        connection -> DatabaseKind.find(connection) == DatabaseKind.H2 && sync(connection));
  }

  private static boolean sync(Connection h2) throws SQLException {
    try {
      DatabaseKind.execute(h2, "SET WRITE_DELAY 0");
    } catch (SQLException refused) {
      String sql =
          "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'";
      if (!Set.copyOf(Database.query(h2, sql, row -> row.getString(1))).equals(Set.of("0"))) {
        throw new DatabaseException(
            "H2 would lose commits in a crash; open it as an admin, with ;WRITE_DELAY=0 in its URL",
            refused);
      }
    }
    return true;
  }

  private boolean isQueryable(Connection connection) {
    try {
      DatabaseKind.execute(connection, "SELECT 1 FROM " + bareName() + " WHERE 1 = 0");
      return true;
    } catch (SQLException missing) {
      return false;
    }
  }

  private String create(Connection connection, String schema) throws SQLException {
    DatabaseKind dialect = DatabaseKind.of(connection);
    String table = dialect.qualify(schema, bareName());
    // Looking first needs no right to create, and takes no lock that open transactions hold.
    if (!dialect.has(connection, schema, bareName())) {
      for (String sql : script(dialect).split(";", -1)) {
        if (!sql.isBlank()) {
          DatabaseKind.execute(connection, sql.replace(bareName() + " (", table + " ("));
        }
      }
    }
    return table;
  }

  private String script(DatabaseKind dialect) {
    String file = kind + "-" + dialect.name().toLowerCase(Locale.ROOT) + ".sql";
    try (InputStream script = requireNonNull(Table.class.getResourceAsStream(file), file)) {
      return new String(script.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
