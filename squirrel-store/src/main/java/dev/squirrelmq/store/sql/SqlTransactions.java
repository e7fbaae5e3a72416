package dev.squirrelmq.store.sql;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.Tables;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs transactions: writes on one connection that stays open, reads on a pool. A connection is
 * never used again after a failure. SQLite, for example, ends the transaction by itself when a
 * write fails, and its driver would then commit each later statement alone.
 */
public final class SqlTransactions implements AutoCloseable {
  private static final long TRUSTED_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final SqlDialect dialect;
  private final DataSource writers;
  private final String writerSetup;
  private final HikariDataSource readers;
  private @Nullable SqlSession writer;
  private long writtenAt;
  private volatile boolean closed;

  public SqlTransactions(
      SqlDialect dialect, DataSource writers, String writerSetup, HikariDataSource readers) {
    this.dialect = dialect;
    this.writers = writers;
    this.writerSetup = writerSetup;
    this.readers = readers;
  }

  public <T> T write(Function<Tables, T> work) {
    return transact(sql -> work.apply(new SqlTables(sql)));
  }

  public <T> T read(Function<Tables, T> work) {
    return readSql(sql -> work.apply(new SqlTables(sql)));
  }

  /** Runs a dialect's own queries on a snapshot. */
  public <T> T readSql(Function<SqlSession, T> work) {
    requireOpen();
    try (SqlSession sql = SqlSession.open(readers, dialect)) {
      return work.apply(sql);
    }
  }

  /** The first node that opens the store in this format records the time of the upgrade. */
  public Store.Installation installation(long now) {
    if (readInstallation().upgradedAt() == 0) {
      transact(
          sql ->
              sql.update(
                  "UPDATE {installation} SET upgraded_at = ? WHERE upgraded_at IS NULL", now));
    }
    return readInstallation();
  }

  @Override
  public void close() {
    closed = true;
    readers.close();
    if (writer != null) {
      writer.close();
    }
  }

  private <T> T transact(Function<SqlSession, T> work) {
    requireOpen();
    SqlSession sql = takeWriter();
    try {
      T result = work.apply(sql);
      sql.commit();
      writer = sql;
      writtenAt = System.nanoTime();
      return result;
    } finally {
      if (writer == null) {
        sql.close();
      }
    }
  }

  /** Without this check, a late write would open a new connection that nothing closes. */
  private void requireOpen() {
    if (closed) {
      throw new StoreException("the store is closed", null, true);
    }
  }

  private Store.Installation readInstallation() {
    return readSql(
        sql ->
            sql.query(
                    "SELECT id, secret, upgraded_at FROM {installation}",
                    row -> new Store.Installation(row.text(), row.text(), row.number()))
                .get(0));
  }

  /**
   * An idle connection is checked first, so that a restart of the database fails no later publish.
   */
  private SqlSession takeWriter() {
    SqlSession kept = writer;
    writer = null;
    if (kept != null && (System.nanoTime() - writtenAt < TRUSTED_NANOS || kept.isAlive())) {
      return kept;
    }
    if (kept != null) {
      kept.close();
    }
    return SqlSession.open(writers, dialect).forTransactions(writerSetup);
  }
}
