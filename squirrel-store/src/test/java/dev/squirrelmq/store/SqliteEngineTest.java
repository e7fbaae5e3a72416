package dev.squirrelmq.store;

import dev.squirrelmq.engine.store.EngineContract;
import dev.squirrelmq.engine.store.Store;
import java.time.InstantSource;
import java.util.function.Function;

class SqliteEngineTest extends EngineContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }
}
