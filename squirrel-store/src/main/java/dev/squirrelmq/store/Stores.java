package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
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
    SqliteFile held = SqliteFile.hold(file);
    try {
      return new SqliteStore(held, clock);
    } catch (RuntimeException e) {
      held.close();
      throw e instanceof StoreException failure ? SqliteFile.explained(held.path(), failure) : e;
    }
  }

  /** A store that any number of nodes share, on the database's clock. */
  public static Store postgres(String url, @Nullable String user, @Nullable String password) {
    return new PostgresStore(new PostgresServer(url, user, password), null);
  }

  /** The same on a clock that a test can move. */
  public static Store postgres(
      String url, @Nullable String user, @Nullable String password, InstantSource clock) {
    return new PostgresStore(new PostgresServer(url, user, password), clock);
  }

  /**
   * Writes a snapshot of a SQLite store, also while a node runs on it. The new file appears whole
   * or not at all, and only its owner can read it.
   */
  public static void backup(Path sqliteFile, Path to) {
    Path source = sqliteFile.toAbsolutePath();
    Path target = to.toAbsolutePath();
    if (SqliteFile.inspect(source) == 0) {
      throw new StoreException("there is no Squirrel database at " + source, null, true);
    }
    if (Files.exists(target)) {
      throw new StoreException(target + " exists already", null, true);
    }
    try {
      Path partial = Files.createTempFile(target.getParent(), "squirrel-", ".partial");
      try (Sql sql = Sql.open(SqliteFile.readOnly(source), Dialect.SQLITE);
          FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        sql.update("VACUUM INTO ?", partial.toString());
        written.force(true);
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw new StoreException(target + " cannot be written: " + e, e, true);
    }
  }
}
