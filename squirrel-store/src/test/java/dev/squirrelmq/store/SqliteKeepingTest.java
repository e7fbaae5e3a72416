package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.KeepingContract;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.InstantSource;
import java.util.function.Function;

class SqliteKeepingTest extends KeepingContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }
}
