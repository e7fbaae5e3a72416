package dev.squirrelmq.store;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs statements on one connection, and keeps them prepared for as long as it has it. */
final class Sql implements AutoCloseable {
  private final Connection connection;
  private final Dialect dialect;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Sql(Connection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  static Sql open(DataSource source, Dialect dialect) {
    try {
      return new Sql(source.getConnection(), dialect);
    } catch (SQLException e) {
      throw dialect.failure(e);
    }
  }

  /** One row's parameters. */
  static @Nullable Object[] row(@Nullable Object... values) {
    return values;
  }

  Dialect dialect() {
    return dialect;
  }

  <T> List<T> query(String sql, Row.Reader<T> reader, @Nullable Object... values) {
    List<T> results = new ArrayList<>();
    try {
      collect(bind(sql, values), reader, results);
    } catch (SQLException e) {
      throw dialect.failure(e);
    }
    return results;
  }

  <T> Optional<T> first(String sql, Row.Reader<T> reader, @Nullable Object... values) {
    return query(sql, reader, values).stream().findFirst();
  }

  int update(String sql, @Nullable Object... values) {
    try {
      return bind(sql, values).executeUpdate();
    } catch (SQLException e) {
      throw dialect.failure(e);
    }
  }

  /** Runs a query for each item, and returns all rows found. */
  <I, T> List<T> queryEach(
      Bulk bulk, Row.Reader<T> reader, Collection<I> items, Parameters<I> parameters) {
    List<T> results = new ArrayList<>();
    forEach(bulk, items, parameters, statement -> collect(statement, reader, results));
    return results;
  }

  /** Runs a query for each id, whose rows start with the id. */
  <T> Map<Long, T> mapEach(Bulk bulk, Row.Reader<T> rest, Collection<Long> ids) {
    return queryEach(bulk, row -> Map.entry(row.number(), rest.read(row)), ids, Sql::row).stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  <I> void updateEach(Bulk bulk, Collection<I> items, Parameters<I> parameters) {
    forEach(bulk, items, parameters, PreparedStatement::executeUpdate);
  }

  /** Runs a delete for each item, and returns the keys of the rows that were there. */
  <I, K> List<K> deleteEach(
      Bulk bulk,
      Row.Reader<K> returned,
      Collection<I> items,
      Parameters<I> parameters,
      Function<I, K> key) {
    return dialect == Dialect.POSTGRESQL
        ? queryEach(bulk, returned, items, parameters)
        : items.stream()
            .filter(item -> update(bulk.forOneRow(), parameters.of(item)) > 0)
            .map(key)
            .toList();
  }

  /** Runs the session's setup, and turns auto-commit off. */
  Sql forTransactions(String setup) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(setup);
      connection.setAutoCommit(false);
      return this;
    } catch (SQLException e) {
      close();
      throw dialect.failure(e);
    }
  }

  boolean isAlive() {
    try {
      return connection.isValid(2);
    } catch (SQLException e) {
      return false;
    }
  }

  void evictFrom(HikariDataSource pool) {
    pool.evictConnection(connection);
  }

  void commit() {
    try {
      connection.commit();
    } catch (SQLException e) {
      throw dialect.failure(e);
    }
  }

  /** What is not committed is rolled back. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      LoggerFactory.getLogger(Sql.class)
          .debug("A connection did not close cleanly: {}", e.getMessage());
    }
  }

  private <I> void forEach(Bulk bulk, Collection<I> items, Parameters<I> parameters, Step step) {
    if (items.isEmpty()) {
      return;
    }
    List<@Nullable Object[]> rows = new ArrayList<>(items.size());
    for (I item : items) {
      rows.add(parameters.of(item));
    }
    try {
      if (dialect == Dialect.POSTGRESQL) {
        run(bulk, bind(bulk.forArrays(), columns(bulk, rows)), step);
        return;
      }
      for (@Nullable Object[] row : rows) {
        run(bulk, bind(bulk.forOneRow(), row), step);
      }
    } catch (SQLException e) {
      throw dialect.failure(e);
    }
  }

  private static void run(Bulk bulk, PreparedStatement statement, Step step) throws SQLException {
    step.run(statement);
    if (bulk.hasBytes()) {
      // A statement that stays prepared would keep its last bodies in the heap.
      statement.clearParameters();
    }
  }

  private Object[] columns(Bulk bulk, List<@Nullable Object[]> rows) throws SQLException {
    Object[] arrays = new Object[bulk.types().size()];
    for (int column = 0; column < arrays.length; column++) {
      Bulk.Type type = bulk.types().get(column);
      @Nullable Object[] values = (Object[]) Array.newInstance(type.javaType, rows.size());
      for (int i = 0; i < values.length; i++) {
        values[i] = rows.get(i)[column];
      }
      arrays[column] = connection.createArrayOf(type.postgresName, values);
    }
    return arrays;
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = prepare(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    return statement;
  }

  private static <T> void collect(
      PreparedStatement statement, Row.Reader<T> reader, List<T> results) throws SQLException {
    try (ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        results.add(reader.read(new Row(rows)));
      }
    }
  }

  /** An item's parameters for a {@link Bulk}. */
  interface Parameters<I> {
    @Nullable Object[] of(I item);
  }

  private interface Step {
    void run(PreparedStatement statement) throws SQLException;
  }
}
