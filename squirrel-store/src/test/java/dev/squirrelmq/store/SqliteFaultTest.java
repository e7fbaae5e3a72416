package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.FaultContract;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.InstantSource;
import java.util.function.Function;

class SqliteFaultTest extends FaultContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }
}
