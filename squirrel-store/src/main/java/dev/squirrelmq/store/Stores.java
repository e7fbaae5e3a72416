package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.mysql.MySqlServer;
import dev.squirrelmq.store.mysql.MySqlStore;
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

  /**
   * A store that any number of nodes share, on the database's clock.
   *
   * @param url a JDBC URL for which {@link #isServer} holds
   */
  public static Store server(String url, @Nullable String user, @Nullable String password) {
    return server(url, user, password, null);
  }

  /** The same on a clock that a test can move. */
  public static Store server(
      String url, @Nullable String user, @Nullable String password, @Nullable InstantSource clock) {
    return isMySql(url)
        ? new MySqlStore(new MySqlServer(url, user, password), clock)
        : new PostgresStore(new PostgresServer(url, user, password), clock);
  }

  /** Whether this is the JDBC URL of a PostgreSQL, MySQL or MariaDB server. */
  public static boolean isServer(String url) {
    return url.startsWith("jdbc:postgresql:") || isMySql(url);
  }

  static boolean isMySql(String url) {
    return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:");
  }

  /**
   * Writes a snapshot of a SQLite store, also while a node runs on it. The new file appears whole
   * or not at all, and only its owner can read it.
   */
  public static void backup(Path sqliteFile, Path to) {
    SqliteBackup.write(sqliteFile, to);
  }
}
