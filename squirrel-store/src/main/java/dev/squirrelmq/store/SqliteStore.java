package dev.squirrelmq.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.Tables;
import java.io.File;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The store in one file, for one process. Each commit is synced to the write-ahead log. */
final class SqliteStore implements Store {
  private static final int WRITER_CACHE_KIB = 16 * 1024;
  private static final int READERS = 8;

  /** Where the writer itself checkpoints, so that the log can start over. */
  private static final int LOG_PAGES = 8000;

  private final SqliteFile file;
  private final InstantSource clock;
  private final Transactions transactions;
  private final Installation installation;
  private final Sql upkeep;
  private final RecurringTask upkeepTask =
      RecurringTask.every("checkpoint", Duration.ofMillis(200), this::keepUp);
  private final AtomicBoolean written = new AtomicBoolean();
  private final DiskWatch disk;
  private long reusable;

  SqliteStore(SqliteFile file, InstantSource clock) {
    this.file = file;
    this.clock = clock;
    if (SqliteFile.inspect(file.path()) < Schema.VERSION) {
      Schema.migrate(writable(), Dialect.SQLITE);
    }
    file.opened();
    upkeep = Sql.open(writable(), Dialect.SQLITE);
    HikariConfig reading =
        Pools.config(
            "readers",
            SqliteFile.source(file.path(), new SQLiteConfig()),
            READERS,
            "PRAGMA query_only = TRUE");
    transactions =
        new Transactions(
            Dialect.SQLITE,
            writable(),
            "PRAGMA wal_autocheckpoint = " + LOG_PAGES,
            new HikariDataSource(reading));
    installation = transactions.installation(clock.millis());
    disk = new DiskWatch(file.path(), LoggerFactory.getLogger(DiskWatch.class));
    reusable = reusableBytes();
    keepUp();
    upkeepTask.start();
  }

  @Override
  public <T> T write(Function<Tables, T> work) {
    try {
      return watched(() -> transactions.write(work));
    } finally {
      written.set(true);
    }
  }

  @Override
  public <T> T read(Function<Tables, T> work) {
    return watched(() -> transactions.read(sql -> work.apply(new SqlTables(sql))));
  }

  @Override
  public long now() {
    return clock.millis();
  }

  @Override
  public Optional<Cluster> cluster() {
    return Optional.empty();
  }

  @Override
  public boolean nearlyFull() {
    return disk.nearlyFull();
  }

  @Override
  public long size() {
    return file.path().toFile().length() + new File(file.path() + "-wal").length();
  }

  @Override
  public OptionalLong room() {
    return OptionalLong.of(disk.room());
  }

  @Override
  public Installation installation() {
    return installation;
  }

  @Override
  public void close() {
    upkeepTask.close();
    transactions.close();
    upkeep.close();
    file.close();
  }

  private <T> T watched(Supplier<T> transaction) {
    try {
      return transaction.get();
    } catch (StoreException e) {
      file.failed(e);
      throw e;
    }
  }

  /** Copies the log into the file as it grows, which leaves the writer little of that to do. */
  private void keepUp() {
    boolean changed = written.getAndSet(false);
    if (changed) {
      reusable = reusableBytes();
    }
    File place = file.path().toFile();
    // Pages that retention has freed are room too, although the file does not shrink.
    disk.measured(place.getUsableSpace() + reusable, place.getTotalSpace());
    if (changed) {
      upkeep.query("PRAGMA wal_checkpoint(PASSIVE)", Row::integer);
    }
  }

  private long reusableBytes() {
    return upkeep
        .query(
            "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size",
            Row::number)
        .get(0);
  }

  private SQLiteDataSource writable() {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setJournalSizeLimit(64 * 1024 * 1024);
    config.setCacheSize(-WRITER_CACHE_KIB);
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    return SqliteFile.source(file.path(), config);
  }
}
