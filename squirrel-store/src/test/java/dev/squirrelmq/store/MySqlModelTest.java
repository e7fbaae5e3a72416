package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.ModelContract;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.InstantSource;
import java.util.function.Function;
import net.jqwik.api.Tag;

@Tag("servers")
@Tag("matrix")
class MySqlModelTest extends ModelContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.server(Databases.mySqlDatabase());
  }
}
