package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.HistoryContract;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.InstantSource;
import java.util.function.Function;

class SqliteHistoryTest extends HistoryContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }
}
