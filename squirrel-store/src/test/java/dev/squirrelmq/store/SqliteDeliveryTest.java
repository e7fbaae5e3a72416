package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.DeliveryContract;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.InstantSource;
import java.util.function.Function;

class SqliteDeliveryTest extends DeliveryContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }
}
