package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.ClusterErasureContract;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.InstantSource;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;

@Tag("servers")
@Tag("matrix")
class MariaDbErasureTest extends ClusterErasureContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.server(Databases.mariaDbDatabase());
  }
}
