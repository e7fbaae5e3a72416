package dev.squirrelmq.store.postgresql;

import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.store.sql.SignalPayloads;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends and receives signals with {@code NOTIFY}. */
final class PostgresSignals implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresSignals.class);

  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);
  private static final Duration RECONNECT_WAIT = Duration.ofMillis(500);

  /** A signal need not outlive a crash, so its commit does not wait for the disk. */
  private static final String NOTIFY =
      """
      SELECT pg_notify('squirrel', payload), set_config('synchronous_commit', 'off', true)
      FROM unnest(?::text[]) AS payload""";

  private final DataSource pool;
  private final SignalPayloads format;
  private volatile boolean closed;

  PostgresSignals(DataSource pool, String session) {
    this.pool = pool;
    this.format = new SignalPayloads(session);
  }

  void send(Collection<Signal> signals) {
    List<String> payloads = format.write(signals);
    if (!payloads.isEmpty()) {
      try (SqlSession sql = SqlSession.open(pool, PostgresDialect.INSTANCE)) {
        sql.query(NOTIFY, row -> true, (Object) payloads.toArray(String[]::new));
      }
    }
  }

  void listen(Consumer<Signal> onSignal, Runnable onGap) {
    Threads.supervised(
            "signals",
            () -> {
              while (!closed) {
                try (Connection connection = pool.getConnection()) {
                  hear(connection, onSignal, onGap);
                } catch (SQLException | RuntimeException e) {
                  LOG.debug("Not hearing other nodes: {}", e.toString());
                  LockSupport.parkNanos(RECONNECT_WAIT.toNanos());
                }
              }
            })
        .start();
  }

  /** The listener ends when the pool closes its connection. */
  @Override
  public void close() {
    closed = true;
  }

  private void hear(Connection connection, Consumer<Signal> onSignal, Runnable onGap)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("LISTEN squirrel");
      onGap.run();
      while (!closed) {
        PGNotification[] heard =
            connection.unwrap(PGConnection.class).getNotifications((int) CHECK_INTERVAL.toMillis());
        if (heard.length == 0) {
          // A dead connection is silent too, and only a query reveals it.
          statement.execute("SELECT 1");
        }
        Stream.of(heard)
            .map(PGNotification::getParameter)
            .flatMap(payload -> format.read(payload).stream())
            .forEach(onSignal);
      }
    }
  }
}
