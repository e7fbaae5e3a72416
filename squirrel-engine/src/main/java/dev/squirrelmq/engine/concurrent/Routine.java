package dev.squirrelmq.engine.concurrent;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.store.StoreException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A chore on a thread of its own, done at intervals and whenever it is asked for. */
public final class Routine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Routine.class);

  private final Duration interval;
  private final Runnable chore;
  private final Thread thread;
  private final Semaphore requests = new Semaphore(0);
  private volatile boolean closed;

  public Routine(String name, Duration interval, Runnable chore) {
    this.interval = interval;
    this.chore = chore;
    this.thread = Threads.named(name).newThread(this::run);
  }

  public void start() {
    thread.start();
  }

  /** Asks for a run that starts after this call. */
  public void request() {
    requests.release();
  }

  @Override
  public void close() {
    closed = true;
    request();
    Threads.join(thread, Duration.ofSeconds(5));
  }

  private void run() {
    while (awaitTurn()) {
      try {
        chore.run();
      } catch (StoreException | SquirrelException e) {
        // The writer and the heartbeat report an outage; the next run tries again.
        LOG.debug("{} is put off: {}", thread.getName(), e.getMessage());
      } catch (RuntimeException e) {
        LOG.error("{} failed", thread.getName(), e);
      }
    }
  }

  private boolean awaitTurn() {
    try {
      if (requests.tryAcquire(interval.toNanos(), TimeUnit.NANOSECONDS)) {
        requests.drainPermits();
      }
      return !closed;
    } catch (InterruptedException e) {
      return false;
    }
  }
}
