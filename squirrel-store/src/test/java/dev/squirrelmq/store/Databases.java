package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.testbed.Cleanup;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.Postgres;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.function.Function;

/** Empty databases for tests. */
public final class Databases {
  private Databases() {}

  public static Path sqliteFile() {
    return Cleanup.temporaryFolder("store").resolve("squirrel.db");
  }

  public static Function<InstantSource, Store> sqlite(Path file) {
    return clock -> Stores.sqlite(file, clock);
  }

  static Function<InstantSource, Store> postgres(Database database) {
    return clock -> Stores.postgres(database.url(), database.user(), database.password(), clock);
  }

  static Database postgresDatabase() {
    return Postgres.shared().newDatabase();
  }
}
