package dev.squirrelmq.client.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;

/** Short transactions on the application's database. For the outbox and the inbox only. */
public final class Database {
  private static final int CREATION_TRIES = 3;

  private final DataSource dataSource;

  public Database(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  /** Commits the work, or rolls it back if it throws. */
  public <T, E extends Exception> T transaction(Work<T, E> work) throws SQLException, E {
    try (Connection connection = dataSource.getConnection()) {
      return transaction(connection, work);
    }
  }

  /** The same on a connection whose own transaction, perhaps a read-only one, has just ended. */
  public static <T, E extends Exception> T followUp(Connection connection, Work<T, E> work)
      throws SQLException, E {
    if (!connection.getAutoCommit()) {
      connection.commit();
    }
    boolean readOnly = connection.isReadOnly();
    connection.setReadOnly(false);
    try {
      return transaction(connection, work);
    } finally {
      connection.setReadOnly(readOnly);
    }
  }

  private static <T, E extends Exception> T transaction(Connection connection, Work<T, E> work)
      throws SQLException, E {
    boolean autoCommit = connection.getAutoCommit();
    connection.setAutoCommit(false);
    T result;
    try {
      result = work.run(connection);
      connection.commit();
    } catch (Throwable failure) {
      try {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
      } catch (SQLException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
    connection.setAutoCommit(autoCommit);
    return result;
  }

  /**
   * Throws if an error has aborted the transaction: PostgreSQL's commit would hide the rollback.
   */
  public static void requireCommittable(Connection connection) throws SQLException {
    if (Dialect.POSTGRESQL.isOf(connection)) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("SELECT 1");
      }
    }
  }

  /** By default H2 confirms a commit up to half a second before it writes it. */
  public void requireDurableCommits() {
    try (Connection connection = dataSource.getConnection()) {
      if (Dialect.H2.isOf(connection)) {
        stopDelayingWrites(connection);
      }
    } catch (SQLException e) {
      throw new DatabaseException("cannot use the database", e);
    }
  }

  private static void stopDelayingWrites(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET WRITE_DELAY 0");
    } catch (SQLException refused) {
      String sql =
          "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'";
      if (!Set.copyOf(query(connection, sql, row -> row.getString(1))).equals(Set.of("0"))) {
        throw new DatabaseException(
            "H2 would lose commits in a crash; open it as an admin, with ;WRITE_DELAY=0 in its URL",
            refused);
      }
    }
  }

  /**
   * Runs a query on its own. A collection among the values fills as many places as it has items.
   */
  public <T> List<T> query(String sql, Reader<T> reader, Object... values) throws SQLException {
    try (Connection connection = dataSource.getConnection()) {
      List<T> items = query(connection, sql, reader, values);
      if (!connection.getAutoCommit()) {
        connection.commit();
      }
      return items;
    }
  }

  public static <T> List<T> query(
      Connection connection, String sql, Reader<T> reader, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, Arrays.asList(values));
      List<T> items = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          items.add(reader.read(rows));
        }
      }
      return items;
    }
  }

  public int update(String sql, Object... values) throws SQLException {
    return transaction(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, Arrays.asList(values));
            return statement.executeUpdate();
          }
        });
  }

  /**
   * Runs a statement once per item, in one transaction. Given a list of keys instead, MySQL may
   * scan the table, and wait for rows that the application's open transactions have added.
   */
  public <T> void updateEach(String sql, Collection<T> items, Function<T, List<?>> values)
      throws SQLException {
    if (!items.isEmpty()) {
      transaction(connection -> updateEach(connection, sql, items, values));
    }
  }

  public static <T> int[] updateEach(
      Connection connection, String sql, Collection<T> items, Function<T, List<?>> values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (T item : items) {
        bind(statement, values.apply(item));
        statement.addBatch();
      }
      return statement.executeBatch();
    }
  }

  /** The placeholders for a collection in {@code IN (...)}. */
  public static String places(Collection<?> values) {
    return String.join(",", Collections.nCopies(values.size(), "?"));
  }

  /** Makes the table {@code squirrel_NAME} if it is missing, also when instances race to. */
  public void createTable(String name) {
    for (int tries = 1; !exists(name); tries++) {
      try {
        transaction(connection -> create(connection, name));
        return;
      } catch (SQLException e) {
        if (tries == CREATION_TRIES) {
          throw new DatabaseException("cannot create the table squirrel_" + name, e);
        }
      }
    }
  }

  /** Looking first needs no right to create, and takes no lock that open transactions hold. */
  private boolean exists(String name) {
    try {
      return query("SELECT 1 FROM squirrel_" + name + " WHERE 1 = 0", row -> true).isEmpty();
    } catch (SQLException missing) {
      return false;
    }
  }

  private static boolean create(Connection connection, String name) throws SQLException {
    String file = name + "-" + Dialect.of(connection).name().toLowerCase(Locale.ROOT) + ".sql";
    try (InputStream script = requireNonNull(Database.class.getResourceAsStream(file), file);
        Statement statement = connection.createStatement()) {
      for (String sql : new String(script.readAllBytes(), UTF_8).split(";", -1)) {
        if (!sql.isBlank()) {
          statement.execute(sql);
        }
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void bind(PreparedStatement statement, List<?> values) throws SQLException {
    int place = 0;
    for (Object value : values) {
      for (Object item :
          value instanceof Collection<?> many ? many : Collections.singleton(value)) {
        if (item == null) {
          statement.setString(++place, null);
        } else {
          statement.setObject(++place, item);
        }
      }
    }
  }

  /** What happens inside a transaction. */
  @FunctionalInterface
  public interface Work<T, E extends Exception> {
    T run(Connection connection) throws SQLException, E;
  }

  /** Makes a value of a result's current row. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }
}
