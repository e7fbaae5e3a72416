package dev.squirrelmq.store.mysql;

import dev.squirrelmq.engine.spi.store.StoreException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats work that the server rolled back to end a deadlock. InnoDB also locks the gaps in a
 * unique index, so even transactions on different apps can deadlock.
 */
final class Deadlocks {
  private static final Logger LOG = LoggerFactory.getLogger(Deadlocks.class);
  private static final int MOST_TRIES = 10;

  private Deadlocks() {}

  static <T> T retry(Supplier<T> work) {
    for (int tries = 1; ; tries++) {
      try {
        return work.get();
      } catch (StoreException e) {
        if (!MySqlDialect.isDeadlock(e.getCause()) || tries == MOST_TRIES) {
          throw e;
        }
        LOG.debug("A transaction is repeated after a deadlock");
      }
    }
  }
}
