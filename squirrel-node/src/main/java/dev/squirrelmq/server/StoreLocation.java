package dev.squirrelmq.server;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.store.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Where a node keeps its messages. */
public sealed interface StoreLocation {
  String SQLITE_URL = "jdbc:sqlite:";

  /** Opens and migrates the store. */
  Store open(InstantSource clock);

  /** The database that a URL names; without one, the file in the data folder. */
  static StoreLocation of(
      @Nullable GivenSetting url,
      @Nullable String username,
      @Nullable String password,
      DataFolder folder) {
    if (url == null) {
      return new Sqlite(folder.databaseFile());
    }
    if (Stores.isServer(url.value())) {
      return new Server(url.value(), username, password);
    }
    if (url.value().matches(SQLITE_URL + "(?!:|file:)[^?]+")) {
      String file = url.value().substring(SQLITE_URL.length());
      return new Sqlite(SettingValues.path(new GivenSetting(url.key(), file, url.origin(), false)));
    }
    throw url.brokenSecret(
        "must be jdbc:postgresql://HOST:PORT/DATABASE, the same with jdbc:mysql: or jdbc:mariadb:,"
            + " or jdbc:sqlite:FILE");
  }

  /** One file, for one node. */
  record Sqlite(Path file) implements StoreLocation {
    @Override
    public Store open(InstantSource clock) {
      create();
      return Stores.sqlite(file, clock);
    }

    /** Makes the folder and an empty file if they are missing, for their owner alone. */
    public void create() {
      new DataFolder(requireNonNull(file.getParent())).create();
      try {
        if (!Files.exists(file)) {
          // SQLite gives its other files the mode of this one.
          Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
          DataFolder.restrict(file);
        }
      } catch (IOException e) {
        throw new StartupException(file + " cannot be created: " + FileErrors.reason(e), e);
      }
    }
  }

  /** PostgreSQL, MySQL or MariaDB, for any number of nodes. It has a clock of its own. */
  record Server(String url, @Nullable String username, @Nullable String password)
      implements StoreLocation {
    @Override
    public Store open(InstantSource clock) {
      return Stores.server(url, username, password);
    }

    @Override
    public String toString() {
      return "a database server";
    }
  }
}
