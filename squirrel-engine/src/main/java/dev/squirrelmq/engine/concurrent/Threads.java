package dev.squirrelmq.engine.concurrent;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The engine's shared threads, and the way to make any other. */
public final class Threads implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Threads.class);
  private static final int READERS = 3;
  private static final int SENDERS = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
  private static final Duration RESTART_WAIT = Duration.ofMillis(100);

  private final ThreadPoolExecutor readers =
      new ThreadPoolExecutor(
          READERS,
          READERS,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          named("reader"),
          // After the close, the caller runs the task, so that whoever waits for it gets an answer.
          (task, closedPool) -> task.run());
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, named("timer"), new ThreadPoolExecutor.DiscardPolicy());

  private final FairExecutor deliveryReaders = new FairExecutor("delivery-reader", READERS);
  private final FairExecutor senders = new FairExecutor("sender", SENDERS);

  public Threads() {
    timer.setRemoveOnCancelPolicy(true);
  }

  public static ThreadFactory named(String job) {
    return task -> {
      Thread thread = new Thread(task, "squirrel-" + job);
      thread.setDaemon(true);
      thread.setUncaughtExceptionHandler(
          (dead, e) -> LOG.error("A task on {} failed", dead.getName(), e));
      return thread;
    };
  }

  /** Makes a thread that starts its loop again after any failure, until the loop returns. */
  public static Thread supervised(String name, Runnable loop) {
    return named(name)
        .newThread(
            () -> {
              Throwable failure = null;
              while (true) {
                try {
                  // The failure is logged in here, because logging can fail too when memory has run
                  // out.
                  if (failure != null) {
                    LockSupport.parkNanos(RESTART_WAIT.toNanos());
                    LOG.error("The thread {} failed, and starts again", name, failure);
                  }
                  loop.run();
                  return;
                } catch (Throwable e) {
                  failure = e;
                }
              }
            });
  }

  /** Waits for a thread that has been told to stop. */
  public static void join(Thread thread, Duration patience) {
    try {
      thread.join(patience.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** For short reads of the store. */
  public Executor readers() {
    return readers;
  }

  /** For the reads of subscriptions and pulls. Each of them has a bounded number waiting. */
  public FairExecutor deliveryReaders() {
    return deliveryReaders;
  }

  /** For calls to targets, which do not block. */
  public FairExecutor senders() {
    return senders;
  }

  /** Runs a task that does not block after some real time, whatever the store's clock does. */
  public Future<?> after(Duration wait, Runnable task) {
    return timer.schedule(
        () -> {
          try {
            task.run();
          } catch (RuntimeException | Error e) {
            LOG.error("A timer failed", e);
          }
        },
        wait.toNanos(),
        TimeUnit.NANOSECONDS);
  }

  /** As {@link #after}, for a task that is never cancelled. */
  public void later(Duration wait, Runnable task) {
    Future<?> unused = after(wait, task);
  }

  /** Drops the timers. Reads that are queued still run. */
  @Override
  public void close() {
    timer.shutdownNow();
    readers.shutdown();
    senders.close();
    deliveryReaders.close();
  }
}
