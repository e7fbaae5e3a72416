package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.postgresql.PostgresServer;
import dev.squirrelmq.store.postgresql.PostgresStore;
import dev.squirrelmq.store.sqlite.SqliteBackup;
import dev.squirrelmq.store.sqlite.SqliteStore;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens stores, migrated and ready. Each failure is a {@link StoreException} with a one-line
 * message.
 */
public final class Stores {
  private Stores() {}

  /** A store in one file, whose folder must exist. A second one on the same file is refused. */
  public static Store sqlite(Path file, InstantSource clock) {
    return SqliteStore.open(file, clock);
  }

  /** A store that any number of nodes share, on the database's clock. */
  public static Store postgres(String url, @Nullable String user, @Nullable String password) {
    return new PostgresStore(new PostgresServer(url, user, password), null);
  }

  /** A PostgreSQL store on a clock that a test can move. */
  public static Store postgres(
      String url, @Nullable String user, @Nullable String password, InstantSource clock) {
    return new PostgresStore(new PostgresServer(url, user, password), clock);
  }

  /**
   * Writes a snapshot of a SQLite store, also while a node runs on it. The new file appears whole
   * or not at all, and only its owner can read it.
   */
  public static void backup(Path sqliteFile, Path to) {
    SqliteBackup.write(sqliteFile, to);
  }
}
