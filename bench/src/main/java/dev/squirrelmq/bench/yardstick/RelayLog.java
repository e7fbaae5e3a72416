package dev.squirrelmq.bench.yardstick;

import io.vertx.core.buffer.Buffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The bare relay's store: one thread writes whatever is queued in one synced transaction. It sizes
 * SQLite's cache and log, and gathers outcomes, as Squirrel does.
 */
final class RelayLog {
  private static final long PATIENCE_NANOS = 25_000_000;

  private sealed interface Entry {}

  private record Publication(long id, Buffer body, Runnable whenDurable) implements Entry {}

  private record Outcome(long id, int status) implements Entry {}

  private final BlockingQueue<Entry> queue = new LinkedBlockingQueue<>();
  private final Connection connection;

  private RelayLog(Connection connection) {
    this.connection = connection;
  }

  static RelayLog open(String url) throws SQLException {
    var properties = new Properties();
    boolean sqlite = url.startsWith("jdbc:sqlite:");
    boolean mySql = url.startsWith("jdbc:mysql:");
    if (sqlite) {
      properties.putAll(
          Map.of("journal_mode", "WAL", "synchronous", "FULL", "jdbc.get_generated_keys", "false"));
    } else if (mySql) {
      properties.putAll(
          Map.of(
              "rewriteBatchedStatements",
              "true",
              "useLocalSessionState",
              "true",
              "allowMultiQueries",
              "true"));
    } else {
      // Or a vacuum that finds no deliveries has each later delete scan the table.
      properties.putAll(
          Map.of("reWriteBatchedInserts", "true", "options", "-c enable_seqscan=off"));
    }
    Connection connection = DriverManager.getConnection(url, properties);
    String id = sqlite ? "integer primary key" : "bigint primary key";
    try (Statement statement = connection.createStatement()) {
      if (sqlite) {
        statement.execute("pragma cache_size = -16384");
        statement.execute("pragma wal_autocheckpoint = 8000");
      }
      statement.execute(
          "create table message (id " + id + ", body " + (mySql ? "mediumblob" : "bytea") + ")");
      statement.execute("create table delivery (id " + id + ", due_at bigint)");
      statement.execute("create table attempt (id " + id + ", status bigint)");
    }
    connection.setAutoCommit(false);
    var log = new RelayLog(connection);
    new Thread(log::run, "writer").start();
    return log;
  }

  void published(long id, Buffer body, Runnable whenDurable) {
    queue.add(new Publication(id, body, whenDurable));
  }

  void delivered(long id, int status) {
    queue.add(new Outcome(id, status));
  }

  private void run() {
    try (var message = connection.prepareStatement("insert into message values (?, ?)");
        var delivery = connection.prepareStatement("insert into delivery values (?, ?)");
        var attempt = connection.prepareStatement("insert into attempt values (?, ?)");
        var done = connection.prepareStatement("delete from delivery where id = ?")) {
      long outcomesStoredAt = System.nanoTime();
      while (true) {
        var batch = new ArrayList<>(List.of(queue.take()));
        queue.drainTo(batch);
        var waiting = new ArrayList<Runnable>();
        for (Entry entry : batch) {
          if (entry instanceof Publication publication) {
            add(message, publication.id(), publication.body().getBytes());
            add(delivery, publication.id(), System.currentTimeMillis());
            waiting.add(publication.whenDurable());
          } else if (entry instanceof Outcome outcome) {
            add(attempt, outcome.id(), outcome.status());
            add(done, outcome.id());
          }
        }
        message.executeBatch();
        delivery.executeBatch();
        if (System.nanoTime() - outcomesStoredAt >= PATIENCE_NANOS) {
          attempt.executeBatch();
          done.executeBatch();
          outcomesStoredAt = System.nanoTime();
        }
        connection.commit();
        waiting.forEach(Runnable::run);
      }
    } catch (SQLException | InterruptedException e) {
      throw new IllegalStateException("the relay's store failed", e);
    }
  }

  private static void add(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    statement.addBatch();
  }
}
