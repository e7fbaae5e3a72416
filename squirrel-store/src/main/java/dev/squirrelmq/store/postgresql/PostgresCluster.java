package dev.squirrelmq.store.postgresql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.store.sql.DatabaseClock;
import dev.squirrelmq.store.sql.PoolConfigs;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlSession;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The tables {@code node} and {@code ownership}. Each statement commits by itself. */
final class PostgresCluster implements Cluster, AutoCloseable {
  private static final int SILENCE_SECONDS = 5;
  private static final String LEASE_END =
      "clock_timestamp() + interval '" + LEASE.toSeconds() + " seconds'";

  private final String session;
  private final HikariDataSource pool;
  private final PostgresSignals signals;
  private final DatabaseClock clock =
      new DatabaseClock("SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint");

  PostgresCluster(PostgresServer server, String session) {
    this.session = session;
    HikariConfig config =
        PoolConfigs.of(
            "cluster",
            server.source(SILENCE_SECONDS),
            3,
            "SET application_name = '" + session + "'");
    config.setAutoCommit(true);
    pool = new HikariDataSource(config);
    signals = new PostgresSignals(pool, session);
    try (SqlSession sql = open()) {
      clock.adjust(sql);
    }
  }

  LongSupplier clock() {
    return clock;
  }

  @Override
  public long join() {
    try (SqlSession sql = open()) {
      while (true) {
        long id =
            sql.query(
                    "INSERT INTO node (session, expires_at) VALUES (?, "
                        + LEASE_END
                        + ") RETURNING id",
                    ResultRow::number,
                    session)
                .get(0);
        if (sql.query(
                    "SELECT id FROM node WHERE id % ? = ?",
                    ResultRow::number, WORKERS, id % WORKERS)
                .size()
            == 1) {
          return id;
        }
        sql.update("DELETE FROM node WHERE id = ?", id);
      }
    }
  }

  @Override
  public List<Member> heartbeat(long nodeId, boolean leaving) {
    try (SqlSession sql = open()) {
      int renewed =
          sql.update(
              "UPDATE node SET expires_at = "
                  + LEASE_END
                  + ", leaving = ? WHERE id = ? AND expires_at > clock_timestamp()",
              leaving,
              nodeId);
      // A node that froze in the middle of a statement holds locks that no timeout takes from it.
      sql.query(
          """
          WITH expired AS (DELETE FROM node WHERE expires_at <= clock_timestamp() RETURNING session)
          SELECT (SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
                  WHERE application_name = expired.session AND usename = current_user
                    AND xact_start < clock_timestamp() - interval '5 seconds')
          FROM expired
          """,
          ResultRow::number);
      clock.adjust(sql);
      return sql.query(
          "SELECT id, leaving FROM node WHERE id <> ? OR ? ORDER BY id",
          row -> new Member(row.number(), row.flag()),
          nodeId,
          renewed == 1);
    }
  }

  @Override
  public void leave(long nodeId) {
    try (SqlSession sql = open()) {
      sql.update("DELETE FROM node WHERE id = ?", nodeId);
    }
  }

  @Override
  public Set<Long> acquire(long nodeId, Collection<Long> subscriptionIds) {
    if (subscriptionIds.isEmpty()) {
      return Set.of();
    }
    try (SqlSession sql = open()) {
      // All nodes insert in the order of the ids, so that they cannot deadlock.
      long[] ids = sorted(subscriptionIds);
      sql.update(
          "INSERT INTO ownership (node_id, subscription_id) SELECT ?, unnest(?) ON CONFLICT DO NOTHING",
          nodeId,
          ids);
      return Set.copyOf(
          sql.query(
              "SELECT subscription_id FROM ownership WHERE node_id = ? AND subscription_id = ANY (?)",
              ResultRow::number,
              nodeId,
              ids));
    }
  }

  @Override
  public void release(long nodeId, Collection<Long> subscriptionIds) {
    if (subscriptionIds.isEmpty()) {
      return;
    }
    try (SqlSession sql = open()) {
      sql.update(
          "DELETE FROM ownership WHERE node_id = ? AND subscription_id = ANY (?)",
          nodeId,
          sorted(subscriptionIds));
    }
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

  private static long[] sorted(Collection<Long> ids) {
    return ids.stream().mapToLong(Long::longValue).sorted().distinct().toArray();
  }

  private SqlSession open() {
    return SqlSession.open(pool, PostgresDialect.INSTANCE);
  }
}
