package dev.squirrelmq.engine.concurrent;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.store.Pending;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task that runs again and again, one run at a time. A run that fails is logged and repeated, so
 * a failure never ends the task.
 */
public final class RecurringTask implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RecurringTask.class);
  private static final long FIRST_RETRY_MILLIS = 500;
  private static final long LONGEST_RETRY_MILLIS = 30_000;

  private final String name;
  private final Supplier<CompletableFuture<Long>> run;
  private final AlarmClock.Alarm alarm;
  private @Nullable AlarmClock ownClock;
  private long retryMillis = FIRST_RETRY_MILLIS;
  private boolean running;
  private boolean again;

  /**
   * A task of one app, on a shared clock. It first runs when {@link #noLaterThan} says so, and ends
   * when its app is deleted.
   *
   * @param run starts a run without blocking; its future gives the time of the next run
   */
  public RecurringTask(String name, AlarmClock alarms, Supplier<CompletableFuture<Long>> run) {
    this.name = name;
    this.run = run;
    this.alarm = alarms.alarm(this::ring);
  }

  /** A task that may block. It gets its own thread, and pauses for the interval between runs. */
  public static RecurringTask every(String name, Duration interval, Runnable task) {
    long origin = System.nanoTime();
    LongSupplier elapsed = () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - origin);
    AlarmClock clock = new AlarmClock(name, elapsed);
    RecurringTask recurring =
        new RecurringTask(
            name,
            clock,
            () -> {
              runForAllApps(name, task);
              return CompletableFuture.completedFuture(elapsed.getAsLong() + interval.toMillis());
            });
    recurring.ownClock = clock;
    recurring.noLaterThan(interval.toMillis());
    return recurring;
  }

  /** Starts the task's own thread, if it has one. */
  public void start() {
    if (ownClock != null) {
      ownClock.start();
    }
  }

  public void noLaterThan(long time) {
    alarm.noLaterThan(time);
  }

  /** Asks for a run that starts after this call. */
  public void request() {
    noLaterThan(0);
  }

  /** Drops the next run. A later {@link #noLaterThan} plans a new one. */
  public void cancel() {
    alarm.cancel();
  }

  @Override
  public void close() {
    cancel();
    if (ownClock != null) {
      ownClock.close();
    }
  }

  /** The task serves all apps, so it must go on when an app is deleted during a run. */
  private static void runForAllApps(String name, Runnable task) {
    try {
      task.run();
    } catch (SquirrelException.NotFound e) {
      LOG.debug("A run of the task {} ends early, because an app was deleted", name);
    }
  }

  private void ring() {
    synchronized (this) {
      again = running;
      if (running) {
        return;
      }
      running = true;
    }
    try {
      Async.handle(run.get(), this::succeeded, this::failed);
    } catch (RuntimeException | Error e) {
      failed(e);
    }
  }

  private synchronized void succeeded(long next) {
    retryMillis = FIRST_RETRY_MILLIS;
    end(again ? 0 : next);
  }

  /** The wait is real time, because the store's clock may stand still in a test. */
  private synchronized void failed(Throwable failure) {

    if (failure instanceof SquirrelException.NotFound) {
      LOG.debug("The task {} ends, because its app was deleted", name);
      end(Pending.NEVER);
      return;
    }
    CompletableFuture.delayedExecutor(retryMillis, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> end(0));
    if (Async.isTransient(failure)) {
      // The writer and the heartbeat log an outage.
      LOG.debug("The task {} is put off: {}", name, failure.getMessage());
    } else {
      LOG.error("The task {} failed, and runs again in {} ms", name, retryMillis, failure);
      retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
    }
  }

  private synchronized void end(long next) {
    running = false;
    alarm.noLaterThan(next);
  }
}
