package dev.squirrelmq.store.mysql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.DatabaseClock;
import dev.squirrelmq.store.sql.PoolConfigs;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlSession;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** The tables {@code node} and {@code ownership}. Each statement commits by itself. */
final class MySqlCluster implements Cluster, AutoCloseable {
  private static final int SILENCE_SECONDS = 5;
  private static final String LEASE_END = "now(6) + INTERVAL " + LEASE.toSeconds() + " SECOND";

  private static final String OWNERS = "r_node BIGINT, r_subscription BIGINT";
  private static final BulkStatement ACQUIRE =
      RepeatedStatement.values(
          "INSERT INTO {ownership}",
          "node_id, subscription_id",
          "ON DUPLICATE KEY UPDATE subscription_id = subscription_id");
  private static final BulkStatement FIND_OWNED =
      new JsonStatement(
          OWNERS,
          """
          SELECT subscription_id FROM ROWS STRAIGHT_JOIN {ownership USING PRIMARY}
          ON subscription_id = r_subscription AND node_id = r_node""");
  private static final BulkStatement RELEASE =
      new JsonStatement(
          OWNERS,
          """
          DELETE {ownership} FROM ROWS STRAIGHT_JOIN {ownership USING PRIMARY}
          ON subscription_id = r_subscription AND node_id = r_node""");

  private final HikariDataSource pool;
  private final MySqlSignals signals;
  private final Runnable onFailure;
  private final DatabaseClock clock =
      new DatabaseClock("SELECT timestampdiff(MICROSECOND, '1970-01-01', now(6))");

  /**
   * @param onFailure drops the store's other connections, which may lead to a former primary
   */
  MySqlCluster(MySqlServer server, Runnable onFailure) {
    this.onFailure = onFailure;
    HikariConfig config =
        PoolConfigs.of("cluster", server.source(SILENCE_SECONDS), 3, "SET net_read_timeout = 5");
    config.setAutoCommit(true);
    pool = new HikariDataSource(config);
    signals = new MySqlSignals(pool);
    run(clock::adjust);
  }

  LongSupplier clock() {
    return clock;
  }

  @Override
  public long join() {
    return call(
        sql -> {
          while (true) {
            sql.update("INSERT INTO {node} (expires_at) VALUES (" + LEASE_END + ")");
            long id = sql.query("SELECT last_insert_id()", ResultRow::number).get(0);
            String twins = "SELECT id FROM {node} WHERE id % ? = ?";
            if (sql.query(twins, ResultRow::number, WORKERS, id % WORKERS).size() == 1) {
              return id;
            }
            sql.update("DELETE FROM {node} WHERE id = ?", id);
          }
        });
  }

  @Override
  public List<Member> heartbeat(long nodeId, boolean leaving) {
    return call(
        sql -> {
          int renewed =
              sql.update(
                  "UPDATE {node} SET expires_at = "
                      + LEASE_END
                      + ", leaving = ? WHERE id = ? AND expires_at > now(6)",
                  leaving,
                  nodeId);
          // A DELETE without the id would wait for each live node that is renewing its lease.
          for (long id :
              sql.query("SELECT id FROM {node} WHERE expires_at <= now(6)", ResultRow::number)) {
            sql.update("DELETE FROM {node} WHERE id = ? AND expires_at <= now(6)", id);
          }
          clock.adjust(sql);
          return sql.query(
              "SELECT id, leaving FROM {node} WHERE id <> ? OR ? ORDER BY id",
              row -> new Member(row.number(), row.flag()),
              nodeId,
              renewed == 1);
        });
  }

  @Override
  public void leave(long nodeId) {
    run(sql -> sql.update("DELETE FROM {node} WHERE id = ?", nodeId));
  }

  @Override
  public Set<Long> acquire(long nodeId, Collection<Long> subscriptionIds) {
    // All nodes insert in the order of the ids, so that they seldom deadlock.
    Set<Long> ids = new TreeSet<>(subscriptionIds);
    return call(
        sql -> {
          sql.updateEach(ACQUIRE, ids, id -> SqlSession.row(nodeId, id));
          return Set.copyOf(
              sql.queryEach(FIND_OWNED, ResultRow::number, ids, id -> SqlSession.row(nodeId, id)));
        });
  }

  @Override
  public void release(long nodeId, Collection<Long> subscriptionIds) {
    Set<Long> ids = new TreeSet<>(subscriptionIds);
    run(sql -> sql.updateEach(RELEASE, ids, id -> SqlSession.row(nodeId, id)));
  }

  @Override
  public void announce(Collection<Signal> news) {
    signals.send(news);
  }

  @Override
  public void listen(Consumer<Signal> onSignal, Runnable onGap) {
    signals.listen(onSignal, onGap);
  }

  @Override
  public void close() {
    signals.close();
    pool.close();
  }

  private void run(Consumer<SqlSession> work) {
    call(
        sql -> {
          work.accept(sql);
          return true;
        });
  }

  /** After a failure all connections are replaced, since their server may now be a replica. */
  private <T> T call(Function<SqlSession, T> work) {
    try (SqlSession sql = SqlSession.open(pool, MySqlDialect.INSTANCE)) {
      return Deadlocks.retry(() -> work.apply(sql));
    } catch (StoreException e) {
      pool.getHikariPoolMXBean().softEvictConnections();
      signals.reconnect();
      onFailure.run();
      throw e;
    }
  }
}
