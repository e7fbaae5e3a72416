package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.ModelContract;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.InstantSource;
import java.util.function.Function;

class SqliteModelTest extends ModelContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }
}
