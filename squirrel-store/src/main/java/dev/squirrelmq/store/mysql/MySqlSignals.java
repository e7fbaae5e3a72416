package dev.squirrelmq.store.mysql;

import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SignalPayloads;
import dev.squirrelmq.store.sql.SqlSession;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends and receives signals through the table {@code signal}, because MySQL has no {@code NOTIFY}.
 * A poll that finds nothing is one look-up in the primary key.
 */
final class MySqlSignals implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MySqlSignals.class);
  private static final BulkStatement INSERT = RepeatedStatement.insert("{signal}", "payload");

  private static final Duration POLL_INTERVAL = Duration.ofMillis(30);
  private static final Duration RECONNECT_WAIT = Duration.ofMillis(500);

  /** Each send is a commit that waits for the disk. While a sender pauses, its signals merge. */
  private static final Duration SEND_INTERVAL = Duration.ofMillis(10);

  private static final int ROWS_KEPT = 1000;
  private static final int SENDS_BETWEEN_TRIMS = 100;

  private final DataSource pool;
  private final SignalPayloads payloads = new SignalPayloads(UUID.randomUUID().toString());
  private long sends;
  private long nextSendAt = System.nanoTime();
  private volatile boolean connected;
  private volatile boolean closed;

  MySqlSignals(DataSource pool) {
    this.pool = pool;
  }

  synchronized void send(Collection<Signal> signals) {
    if (signals.isEmpty()) {
      return;
    }
    LockSupport.parkNanos(nextSendAt - System.nanoTime());
    nextSendAt = System.nanoTime() + SEND_INTERVAL.toNanos();
    try (SqlSession sql = SqlSession.open(pool, MySqlDialect.INSTANCE)) {
      sql.updateEach(INSERT, payloads.write(signals), SqlSession::row);
      if (sends++ % SENDS_BETWEEN_TRIMS == 0) {
        sql.update("DELETE FROM {signal} WHERE id <= ?", lastId(sql) - ROWS_KEPT);
      }
    }
  }

  void listen(Consumer<Signal> onSignal, Runnable onGap) {
    Threads.supervised(
            "signals",
            () -> {
              while (!closed) {
                connected = true;
                try (SqlSession sql = SqlSession.open(pool, MySqlDialect.INSTANCE)) {
                  poll(sql, onSignal, onGap);
                } catch (RuntimeException e) {
                  LOG.debug("Not hearing other nodes: {}", e.toString());
                  LockSupport.parkNanos(RECONNECT_WAIT.toNanos());
                }
              }
            })
        .start();
  }

  /** Has the listener take a new connection. */
  void reconnect() {
    connected = false;
  }

  @Override
  public void close() {
    closed = true;
  }

  private void poll(SqlSession sql, Consumer<Signal> onSignal, Runnable onGap) {
    SignalCursor cursor = new SignalCursor(lastId(sql), System.nanoTime());
    onGap.run();
    while (connected && !closed) {
      List<Row> rows =
          sql.query(
              "SELECT id, payload FROM {signal} WHERE id > ? ORDER BY id",
              row -> new Row(row.number(), row.text()),
              cursor.position());
      for (Row row : rows) {
        if (cursor.add(row.id())) {
          payloads.read(row.payload()).forEach(onSignal);
        }
      }
      if (cursor.advance(System.nanoTime())) {
        onGap.run();
      }
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    }
  }

  private static long lastId(SqlSession sql) {
    return sql.query("SELECT max(id) FROM {signal}", ResultRow::number).get(0);
  }

  private record Row(long id, String payload) {}
}
