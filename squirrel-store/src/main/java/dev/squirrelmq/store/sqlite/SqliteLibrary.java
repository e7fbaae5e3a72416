package dev.squirrelmq.store.sqlite;

import dev.squirrelmq.engine.spi.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteJDBCLoader;

/**
 * SQLite's native library, which its driver must unpack into a file to load it. Hardened machines
 * mount the temporary folder read-only or noexec, so the database's folder is the second choice.
 */
final class SqliteLibrary {
  private static final Logger LOG = LoggerFactory.getLogger(SqliteLibrary.class);
  private static final String FOLDER_PROPERTY = "org.sqlite.tmpdir";
  private static final int ROOM_NEEDED = 2 * 1024 * 1024;

  private static boolean loaded;

  private SqliteLibrary() {}

  static synchronized void load(Path database) {
    if (loaded) {
      return;
    }
    Path temporary =
        Path.of(System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir")));
    Path beside = database.resolveSibling(".").normalize();
    for (Path place : List.of(temporary, beside)) {
      if (loadIn(place)) {
        loaded = true;
        return;
      }
    }
    throw new StoreException(
        "SQLite's library cannot be loaded from "
            + temporary
            + " or "
            + beside
            + ": each is full, read-only or noexec. Free some space, or name another folder with -D"
            + FOLDER_PROPERTY
            + "=FOLDER",
        null,
        true);
  }

  private static boolean loadIn(Path place) {
    try {
      Path folder = Files.createTempDirectory(place, "squirrel-sqlite-");
      try {
        // The driver logs a page of errors for a place that fails, so it is only given a good one.
        File probe = Files.write(folder.resolve("probe"), new byte[ROOM_NEEDED]).toFile();
        if (!probe.setExecutable(true) || !probe.canExecute() || !probe.delete()) {
          return false;
        }
        initialize(folder);
        return true;
      } finally {
        remove(folder);
      }
    } catch (IOException e) {
      LOG.debug("SQLite's library cannot be unpacked in {}: {}", place, e.toString());
      return false;
    }
  }

  /** An application that embeds a node shares the property, and so gets its own value back. */
  private static void initialize(Path folder) {
    String before = System.setProperty(FOLDER_PROPERTY, folder.toString());
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      throw new StoreException(
          "SQLite's library cannot be loaded from " + folder.getParent() + ": " + e.getMessage(),
          e,
          true);
    } finally {
      if (before == null) {
        System.clearProperty(FOLDER_PROPERTY);
      } else {
        System.setProperty(FOLDER_PROPERTY, before);
      }
    }
  }

  /** A loaded library needs its file no more, and a killed node would leave it behind. */
  private static void remove(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
      Files.delete(folder);
    } catch (IOException e) {
      LOG.debug("{} stays, since this system holds on to a loaded library", folder, e);
    }
  }
}
