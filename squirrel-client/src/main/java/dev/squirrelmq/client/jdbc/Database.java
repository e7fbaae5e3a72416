package dev.squirrelmq.client.jdbc;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Short transactions on one of the application's databases. For the outbox and the inbox only. */
public final class Database {
  private static final Logger LOG = System.getLogger(Database.class.getPackageName());

  private final String name;
  private final DataSource dataSource;
  private final boolean switchesSchema;
  private volatile @Nullable Location location;
  private volatile boolean deletesEach;

  /**
   * @param dataSource one that leads to the same server on any thread
   * @param switchesSchema whether the application moves its connections between tenants' schemas
   */
  public Database(String name, DataSource dataSource, boolean switchesSchema) {
    this.name = name;
    this.dataSource = dataSource;
    this.switchesSchema = switchesSchema;
  }

  public String name() {
    return name;
  }

  public DataSource dataSource() {
    return dataSource;
  }

  boolean switchesSchema() {
    return switchesSchema;
  }

  /** Asks the database where it is, and remembers the answer. */
  public Location locate() throws SQLException {
    Location found = transaction(Location::of);
    location = found;
    return found;
  }

  /** Null until {@link #locate} has succeeded. */
  public @Nullable Location knownLocation() {
    return location;
  }

  boolean isAt(String address) {
    Location known = location;
    return known != null && known.address().equals(address);
  }

  public boolean isSharded() throws SQLException {
    return transaction(Location::isSharded);
  }

  public boolean isReplica() throws SQLException {
    return transaction(it -> !Location.isSharded(it) && DatabaseKind.of(it).isReplica(it));
  }

  @Override
  public String toString() {
    return "the database \"" + name + "\"";
  }

  /** Commits the work, or rolls it back if it throws. */
  public <T extends @Nullable Object, E extends Exception> T transaction(Work<T, E> work)
      throws SQLException, E {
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

  private static <T extends @Nullable Object, E extends Exception> T transaction(
      Connection connection, Work<T, E> work) throws SQLException, E {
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
   * As {@link #transaction}, for the application's work. If that catches an error which ends the
   * transaction, PostgreSQL's commit would hide the rollback, and after a deadlock MySQL would
   * commit only what came later. The savepoint is gone in both cases, so releasing it fails.
   */
  public <T, E extends Exception> T wholeTransaction(Work<T, E> work) throws SQLException, E {
    return transaction(
        connection -> {
          boolean releases = DatabaseKind.of(connection) != DatabaseKind.H2;
          if (releases) {
            DatabaseKind.execute(connection, "SAVEPOINT squirrel");
          }
          T result = work.run(connection);
          if (releases) {
            requireSavepoint(connection);
          }
          return result;
        });
  }

  private static void requireSavepoint(Connection connection) throws SQLException {
    try {
      DatabaseKind.execute(connection, "RELEASE SAVEPOINT squirrel");
    } catch (SQLException e) {
      throw new SQLException(
          "the transaction was aborted or ended before its work did, as by a deadlock or another"
              + " error that the work caught",
          e.getSQLState(),
          e);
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
    return transaction(connection -> update(connection, sql, values));
  }

  private static int update(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, Arrays.asList(values));
      return statement.executeUpdate();
    }
  }

  /** Deletes the rows with these values of the primary key {@code id}, at once if it may. */
  public void deleteAll(String table, List<Long> ids) throws SQLException {
    if (!ids.isEmpty()) {
      transaction(it -> deletesEach ? deleteEach(it, table, ids) : deleteAtOnce(it, table, ids));
    }
  }

  /** With {@code sql_safe_updates}, MariaDB and MySQL 5.7 refuse the join, and so may a proxy. */
  private int deleteAtOnce(Connection connection, String table, List<Long> ids)
      throws SQLException {
    DatabaseKind kind = DatabaseKind.of(connection);
    try {
      return update(connection, kind.deleteByIds(table, ids), ids);
    } catch (SQLException e) {
      if (kind != DatabaseKind.MYSQL || ids.size() == 1 || e instanceof SQLTransientException) {
        throw e;
      }
      int deleted = deleteEach(connection, table, ids);
      deletesEach = true;
      LOG.log(Level.INFO, "Deleting rows one by one, because " + this + " refuses a join: " + e);
      return deleted;
    }
  }

  private static int deleteEach(Connection connection, String table, List<Long> ids)
      throws SQLException {
    return updateEach(connection, "DELETE FROM %s WHERE id = ?".formatted(table), ids, List::of)
        .length;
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
    if (items.size() == 1) {
      // Before each batch, MySQL's driver asks the server whether the session is read-only.
      return new int[] {update(connection, sql, values.apply(items.iterator().next()).toArray())};
    }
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
  public interface Work<T extends @Nullable Object, E extends Exception> {
    T run(Connection connection) throws SQLException, E;
  }

  /** Makes a value of a result's current row. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }
}
