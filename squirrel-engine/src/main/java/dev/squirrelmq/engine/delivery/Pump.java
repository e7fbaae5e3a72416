package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.Tables;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a lane's step, under the lane's lock, whenever something has happened that may let it go on.
 */
final class Pump {
  private static final Logger LOG = LoggerFactory.getLogger(Pump.class);

  private final DeliveryContext core;
  private final Object lock;
  private final Runnable step;
  private boolean running;
  private boolean stirred;
  private boolean timerSet;
  private long timerAt;

  Pump(DeliveryContext core, Object lock, Runnable step) {
    this.core = core;
    this.lock = lock;
    this.step = step;
  }

  /**
   * A target or a read may answer at once, which comes back here; the outer call then goes round.
   */
  void run() {
    stirred = true;
    if (running) {
      return;
    }
    running = true;
    try {
      while (stirred) {
        stirred = false;
        step.run();
      }
    } finally {
      running = false;
    }
  }

  /** An action for any thread, which makes a change to the lane and then runs it. */
  Runnable after(Runnable change) {
    return () -> {
      synchronized (lock) {
        change.run();
        run();
      }
    };
  }

  /** Comes back after a wait, and tells whether there is one. */
  boolean waits(long nanos) {
    if (nanos <= 0) {
      return false;
    }
    long at = System.nanoTime() + nanos;
    if (!timerSet || at - timerAt < -TimeUnit.MILLISECONDS.toNanos(1)) {
      timerSet = true;
      timerAt = at;
      core.threads().later(Duration.ofNanos(nanos), after(() -> timerSet = false));
    }
    return true;
  }

  /** Reads the store on another thread, and comes back with the result. */
  <T> void read(Function<Tables, T> query, T ifFailed, Consumer<T> then) {
    Async.handle(
        CompletableFuture.supplyAsync(() -> core.store().read(query), core.threads().readers()),
        result -> after(() -> then.accept(result)).run(),
        failure -> {
          if (!(failure instanceof StoreException e && e.outage())) {
            LOG.error("Deliveries could not be read", failure);
          }
          after(() -> then.accept(ifFailed)).run();
        });
  }
}
