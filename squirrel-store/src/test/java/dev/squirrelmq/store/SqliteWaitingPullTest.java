package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.WaitingPullContract;
import java.time.InstantSource;
import java.util.function.Function;

class SqliteWaitingPullTest extends WaitingPullContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }
}
