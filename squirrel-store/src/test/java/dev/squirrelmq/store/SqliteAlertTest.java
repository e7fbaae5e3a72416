package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.AlertContract;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.InstantSource;
import java.util.function.Function;

class SqliteAlertTest extends AlertContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }
}
