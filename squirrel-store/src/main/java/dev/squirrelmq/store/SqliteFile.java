package dev.squirrelmq.store;

import dev.squirrelmq.engine.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/** A SQLite database file, held against other processes for as long as this is open. */
final class SqliteFile implements AutoCloseable {
  /** A larger file would take too long to check whole at each start. */
  private static final long LARGEST_CHECKED = 64L * 1024 * 1024;

  private final Path path;
  private final FileChannel lock;

  private SqliteFile(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static SqliteFile hold(Path file) {
    Path path = file.toAbsolutePath().normalize();
    try {
      FileChannel lock =
          FileChannel.open(
              Path.of(path + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!tryLock(lock)) {
        lock.close();
        throw new StoreException(
            "the data folder " + path.getParent() + " is in use by another Squirrel", null, true);
      }
      return new SqliteFile(path, lock);
    } catch (IOException e) {
      throw new StoreException(
          "the data folder " + path.getParent() + " cannot be written to: " + e, e, true);
    }
  }

  static SQLiteDataSource source(Path path, SQLiteConfig config) {
    config.setGetGeneratedKeys(false);
    config.setBusyTimeout(5000);
    // The driver already lets one thread at a time use a connection.
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + path.toUri());
    return source;
  }

  static SQLiteDataSource readOnly(Path path) {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    return source(path, config);
  }

  /**
   * Reads the format version without writing, and refuses a file that is damaged or not Squirrel's.
   */
  static int inspect(Path path) {
    if (path.toFile().length() == 0) {
      return 0;
    }
    String place = "the database " + path;
    try (Sql sql = Sql.open(readOnly(path), Dialect.SQLITE)) {
      List<String> tables =
          sql.query("SELECT name FROM sqlite_schema WHERE type = 'table'", Row::text);
      if (!tables.contains(Schema.HISTORY)) {
        if (tables.isEmpty()) {
          return 0;
        }
        throw Schema.foreign(place);
      }
      int version = Schema.version(sql, place);
      String check =
          path.toFile().length() <= LARGEST_CHECKED
              ? "PRAGMA quick_check(1)"
              : "PRAGMA quick_check(subscription)";
      if (!sql.query(check, Row::text).equals(List.of("ok"))) {
        throw damaged(place, "its pages do not fit together", null);
      }
      return version;
    } catch (StoreException e) {
      throw e.getCause() instanceof SQLException cause
          ? damaged(place, String.valueOf(cause.getMessage()), cause)
          : e;
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static StoreException damaged(String place, String reason, @Nullable Throwable cause) {
    return new StoreException(
        place
            + " is damaged or unreadable, and has been left as it is; restore a backup ("
            + reason
            + ")",
        cause,
        true);
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
