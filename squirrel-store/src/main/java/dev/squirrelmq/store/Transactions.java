package dev.squirrelmq.store;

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
 * never used again after a failure. SQLite, for one, ends the transaction by itself when a write
 * fails, and its driver would then commit each later statement alone.
 */
final class Transactions implements AutoCloseable {
  private static final long TRUSTED_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Dialect dialect;
  private final DataSource writers;
  private final String writerSetup;
  private final HikariDataSource readers;
  private @Nullable Sql writer;
  private long writtenAt;

  Transactions(Dialect dialect, DataSource writers, String writerSetup, HikariDataSource readers) {
    this.dialect = dialect;
    this.writers = writers;
    this.writerSetup = writerSetup;
    this.readers = readers;
  }

  <T> T write(Function<Tables, T> work) {
    return transact(sql -> work.apply(new SqlTables(sql)));
  }

  <T> T read(Function<Sql, T> work) {
    try (Sql sql = Sql.open(readers, dialect)) {
      try {
        return work.apply(sql);
      } catch (StoreException e) {
        sql.evictFrom(readers);
        throw e;
      }
    }
  }

  /** The first node to ask in this format notes the time. */
  Store.Installation installation(long now) {
    if (readInstallation().upgradedAt() == 0) {
      transact(
          sql ->
              sql.update("UPDATE installation SET upgraded_at = ? WHERE upgraded_at IS NULL", now));
    }
    return readInstallation();
  }

  @Override
  public void close() {
    readers.close();
    if (writer != null) {
      writer.close();
    }
  }

  private <T> T transact(Function<Sql, T> work) {
    Sql sql = takeWriter();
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

  private Store.Installation readInstallation() {
    return read(
        sql ->
            sql.query(
                    "SELECT id, secret, upgraded_at FROM installation",
                    row -> new Store.Installation(row.text(), row.text(), row.number()))
                .get(0));
  }

  /** One that has been idle is checked, so that a past restart of the database fails no publish. */
  private Sql takeWriter() {
    Sql kept = writer;
    writer = null;
    if (kept != null && (System.nanoTime() - writtenAt < TRUSTED_NANOS || kept.isAlive())) {
      return kept;
    }
    if (kept != null) {
      kept.close();
    }
    return Sql.open(writers, dialect).forTransactions(writerSetup);
  }
}
