package dev.squirrelmq.store;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.postgresql.PostgresDialect;
import dev.squirrelmq.store.postgresql.PostgresServer;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlSession;
import dev.squirrelmq.store.sqlite.SqliteDialect;
import dev.squirrelmq.store.sqlite.SqliteFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Moves a stopped SQLite installation into an unused PostgreSQL database: all of it, or nothing.
 */
public final class StoreCopy {
  private static final List<String> TABLES =
      List.of(
          "installation",
          "app",
          "access_key",
          "subscription",
          "source",
          "counter",
          "allowance",
          "message",
          "schedule",
          "delivery",
          "order_key",
          "finished",
          "attempt",
          "replay");
  private static final int BATCH_ROWS = 1000;
  private static final long BATCH_BYTES = 8L * 1024 * 1024;

  private final Connection from;
  private final Connection to;
  private final Progress progress;
  private final Map<String, Long> counts = new LinkedHashMap<>();
  private long total;
  private long done;

  private StoreCopy(Connection from, Connection to, Progress progress) {
    this.from = from;
    this.to = to;
    this.progress = progress;
  }

  /** Returns the number of rows in each table, checked on both sides. */
  public static Map<String, Long> copy(
      Path sqliteFile,
      String url,
      @Nullable String user,
      @Nullable String password,
      Progress progress) {
    if (!Files.isRegularFile(sqliteFile) || SqliteFile.inspect(sqliteFile.toAbsolutePath()) == 0) {
      throw new StoreException("there is no Squirrel database at " + sqliteFile, null, true);
    }
    // Opening it brings it to the present format, and refuses it while a node runs.
    Stores.sqlite(sqliteFile, InstantSource.system()).close();
    PostgresServer server = new PostgresServer(url, user, password);
    server.migrate();
    PGSimpleDataSource target = server.source(0);
    target.setReWriteBatchedInserts(true);
    try (SqliteFile file = SqliteFile.hold(sqliteFile);
        Connection from = SqliteFile.readOnly(file.path()).getConnection();
        Connection to = target.getConnection()) {
      to.setAutoCommit(false);
      return new StoreCopy(from, to, progress).run();
    } catch (SQLException e) {
      SQLException cause = requireNonNullElse(e.getNextException(), e);
      throw new StoreException("nothing was copied: " + cause.getMessage(), null, true);
    }
  }

  private Map<String, Long> run() throws SQLException {
    SqlSession source = new SqlSession(from, SqliteDialect.INSTANCE);
    SqlSession target = new SqlSession(to, PostgresDialect.INSTANCE);
    target.update("LOCK TABLE app, node IN EXCLUSIVE MODE");
    if (count(target, "node WHERE expires_at > clock_timestamp()") > 0) {
      throw new StoreException(
          "a node is running on the PostgreSQL database; stop it first", null, true);
    }
    if (count(target, "app WHERE id <> 1 OR config_version <> 1 OR published > 0") > 0) {
      throw new StoreException(
          "the PostgreSQL database has been used already; copy into an empty one", null, true);
    }
    TABLES.forEach(table -> counts.put(table, count(source, table)));
    total = counts.values().stream().mapToLong(Long::longValue).sum();
    for (Map.Entry<String, Long> table : counts.entrySet()) {
      target.update("DELETE FROM " + table.getKey());
      copyRows(table.getKey());
      long copied = count(target, table.getKey());
      if (copied != table.getValue()) {
        throw new StoreException(
            "nothing was copied: "
                + table.getKey()
                + " has "
                + table.getValue()
                + " rows, but "
                + copied
                + " arrived",
            null,
            true);
      }
    }
    target.update("ANALYZE");
    target.commit();
    return counts;
  }

  private void copyRows(String table) throws SQLException {
    try (Statement select = from.createStatement();
        ResultSet rows = select.executeQuery("SELECT * FROM " + table)) {
      ResultSetMetaData columns = rows.getMetaData();
      List<String> names = new ArrayList<>();
      BitSet flags = new BitSet();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        names.add(columns.getColumnName(column));
        flags.set(column, columns.getColumnTypeName(column).equals("BOOLEAN"));
      }
      String statement =
          "INSERT INTO %s (%s) VALUES (%s)"
              .formatted(
                  table,
                  String.join(", ", names),
                  String.join(", ", Collections.nCopies(names.size(), "?")));
      try (PreparedStatement insert = to.prepareStatement(statement)) {
        long bytes = 0;
        while (rows.next()) {
          for (int column = 1; column <= names.size(); column++) {
            Object value =
                flags.get(column)
                    ? Boolean.valueOf(rows.getBoolean(column))
                    : rows.getObject(column);
            bytes += value instanceof byte[] blob ? blob.length : 0;
            insert.setObject(column, value);
          }
          insert.addBatch();
          if (++done % BATCH_ROWS == 0 || bytes >= BATCH_BYTES) {
            send(insert);
            bytes = 0;
          }
        }
        send(insert);
      }
    }
  }

  private void send(PreparedStatement insert) throws SQLException {
    insert.executeBatch();
    progress.report(done, total);
  }

  private static long count(SqlSession sql, String rows) {
    return sql.query("SELECT count(*) FROM " + rows, ResultRow::number).get(0);
  }

  /** Hears how many rows have been copied. */
  public interface Progress {
    void report(long done, long total);
  }
}
