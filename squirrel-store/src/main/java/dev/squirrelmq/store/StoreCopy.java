package dev.squirrelmq.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.mysql.MySqlServer;
import dev.squirrelmq.store.mysql.StoppedMySql;
import dev.squirrelmq.store.postgresql.PostgresServer;
import dev.squirrelmq.store.postgresql.StoppedPostgres;
import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlSession;
import dev.squirrelmq.store.sql.StoppedStore;
import dev.squirrelmq.store.sqlite.StoppedSqlite;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Moves a stopped installation into an unused database of any kind: all of it, or nothing. */
public final class StoreCopy {
  static final List<String> TABLES =
      List.of(
          "installation",
          "app",
          "access_key",
          "console_session",
          "subscription",
          "source",
          "counter",
          "allowance",
          "alert",
          "audit",
          "history",
          "message",
          "schedule",
          "delivery",
          "order_key",
          "finished",
          "attempt",
          "replay");
  private static final int BATCH_ROWS = 1000;
  private static final long BATCH_BYTES = 8L * 1024 * 1024;

  /** A driver holds this many bodies at once, and each may have megabytes. */
  private static final int MESSAGES_PER_FETCH = 16;

  private final StoppedStore from;
  private final StoppedStore to;
  private final Listener progress;
  private long total;
  private long done;

  private StoreCopy(StoppedStore from, StoppedStore to, Listener progress) {
    this.from = from;
    this.to = to;
    this.progress = progress;
  }

  /** Returns the number of rows in each table, checked on both sides. */
  public static Map<String, Long> copy(Endpoint from, Endpoint to, Listener progress) {
    if (from.equals(to)) {
      throw new StoreException("a database cannot be copied into itself", null, true);
    }
    try (StoppedStore source = from.hold(false);
        StoppedStore target = to.hold(true)) {
      return new StoreCopy(source, target, progress).run();
    } catch (SQLException e) {
      // A failed batch quotes its rows, which hold secrets. The exception behind it does not.
      SQLException cause = requireNonNullElse(e.getNextException(), e);
      throw new StoreException("nothing was copied: " + cause.getMessage(), null, true);
    }
  }

  /** A table's columns. PostgreSQL's views also show ctid, which is only a row's address. */
  static List<Column> columns(SqlSession sql, String table) throws SQLException {
    try (ResultSet none = sql.prepare("SELECT * FROM {" + table + "} WHERE 1 = 0").executeQuery()) {
      ResultSetMetaData found = none.getMetaData();
      List<Column> columns = new ArrayList<>();
      for (int i = 1; i <= found.getColumnCount(); i++) {
        if (!found.getColumnName(i).equals("ctid")) {
          columns.add(
              new Column(
                  found.getColumnName(i), found.getColumnTypeName(i).toUpperCase(Locale.ROOT)));
        }
      }
      return columns;
    }
  }

  private Map<String, Long> run() throws SQLException {
    if (count(to, "{app} WHERE id <> 1 OR config_version <> 1 OR published > 0") > 0) {
      throw new StoreException(
          "the target database has been used already; copy into an empty one", null, true);
    }
    Map<String, Long> counts = new LinkedHashMap<>();
    TABLES.forEach(table -> counts.put(table, count(from, "{" + table + "}")));
    total = counts.values().stream().mapToLong(Long::longValue).sum();
    for (Map.Entry<String, Long> table : counts.entrySet()) {
      copyRows(table.getKey());
      long copied = count(to, "{" + table.getKey() + "}");
      if (copied != table.getValue()) {
        throw new StoreException(
            "nothing was copied: %s has %d rows, but %d arrived"
                .formatted(table.getKey(), table.getValue(), copied),
            null,
            true);
      }
    }
    to.commit();
    return counts;
  }

  private void copyRows(String table) throws SQLException {
    List<Column> columns = columns(to.sql(), table);
    String names = columns.stream().map(Column::name).collect(Collectors.joining(", "));
    BulkStatement insert = to.insert("{" + table + "}", names);
    to.sql().update("DELETE FROM {" + table + "}");
    PreparedStatement select = from.sql().prepare("SELECT " + names + " FROM {" + table + "}");
    select.setFetchSize(table.equals("message") ? MESSAGES_PER_FETCH : BATCH_ROWS);
    try (ResultSet rows = select.executeQuery()) {
      List<@Nullable Object[]> batch = new ArrayList<>();
      long bytes = 0;
      while (rows.next()) {
        @Nullable Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
          row[i] = columns.get(i).read(rows, i + 1);
          bytes += row[i] instanceof byte[] blob ? blob.length : 0;
        }
        batch.add(row);
        if (batch.size() == BATCH_ROWS || bytes >= BATCH_BYTES) {
          send(insert, batch);
          bytes = 0;
        }
      }
      send(insert, batch);
    }
  }

  private void send(BulkStatement insert, List<@Nullable Object[]> batch) throws SQLException {
    if (!batch.isEmpty()) {
      insert.run(to.sql(), batch, PreparedStatement::executeUpdate);
    }
    done += batch.size();
    batch.clear();
    progress.report(done, total);
  }

  private static long count(StoppedStore store, String rows) {
    return store.sql().query("SELECT count(*) FROM " + rows, ResultRow::number).get(0);
  }

  /** A column of the target. Its type decides how a value is read, since MySQL's text is bytes. */
  record Column(String name, String type) {
    @Nullable Object read(ResultSet rows, int index) throws SQLException {
      if (type.startsWith("BOOL")) {
        boolean flag = rows.getBoolean(index);
        return rows.wasNull() ? null : flag;
      }
      if (type.contains("INT")) {
        long number = rows.getLong(index);
        return rows.wasNull() ? null : number;
      }
      byte[] bytes = rows.getBytes(index);
      return bytes != null && type.equals("TEXT") ? new String(bytes, UTF_8) : bytes;
    }
  }

  /** The source or the target of a copy. */
  public sealed interface Endpoint {
    StoppedStore hold(boolean mayBeNew);

    /** A SQLite file, whose folder must exist. */
    record File(Path path) implements Endpoint {
      @Override
      public StoppedStore hold(boolean mayBeNew) {
        return StoppedSqlite.hold(path, mayBeNew);
      }
    }

    /** A database at a URL for which {@link Stores#isServer} holds. */
    record Server(String url, @Nullable String user, @Nullable String password)
        implements Endpoint {
      @Override
      public StoppedStore hold(boolean mayBeNew) {
        return Stores.isMySql(url)
            ? StoppedMySql.hold(new MySqlServer(url, user, password), mayBeNew)
            : StoppedPostgres.hold(new PostgresServer(url, user, password), mayBeNew);
      }

      @Override
      public String toString() {
        return "a database server";
      }
    }
  }

  /** Hears how many rows have been copied. */
  public interface Listener {
    void report(long done, long total);
  }
}
