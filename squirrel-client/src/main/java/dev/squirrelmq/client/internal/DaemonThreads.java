package dev.squirrelmq.client.internal;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Named threads that do not keep the JVM alive. */
public final class DaemonThreads {
  private static final Logger LOG = System.getLogger(DaemonThreads.class.getName());

  private DaemonThreads() {}

  public static ThreadFactory named(String name) {
    return task -> {
      // An inherited tenant would send the thread's queries to that tenant's database.
      Thread thread = new Thread(null, task, name, 0, /* inheritThreadLocals= */ false);
      thread.setDaemon(true);
      return thread;
    };
  }

  public static Thread start(String name, Runnable task) {
    Thread thread = named(name).newThread(task);
    thread.start();
    return thread;
  }

  /** A task that is repeated with a fixed delay goes on after a failure, which is logged. */
  public static ScheduledExecutorService timer(String name) {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, named(name)) {
          @Override
          public ScheduledFuture<?> scheduleWithFixedDelay(
              Runnable task, long first, long delay, TimeUnit unit) {
            return super.scheduleWithFixedDelay(() -> runLogged(name, task), first, delay, unit);
          }
        };
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  private static void runLogged(String name, Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      LOG.log(Level.ERROR, "A task on " + name + " failed, and will run again", e);
    }
  }
}
