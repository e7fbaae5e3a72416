package dev.squirrelmq.engine.concurrent;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A pool of threads that serves apps round-robin. An app with thousands of queued tasks delays
 * another app's task by only one of them. Each app's tasks start in the order that they came in.
 */
public final class FairExecutor implements AutoCloseable {
  private static final long CLOSE_WAIT_SECONDS = 1;

  /** The app that is served next comes first. */
  private final Map<Long, Queue<Runnable>> tasksByApp = new LinkedHashMap<>();

  private final ThreadPoolExecutor pool;

  public FairExecutor(String name, int threads) {
    pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Threads.named(name),
            // After the close, the caller runs the task, so that whoever waits gets an answer.
            (task, closedPool) -> task.run());
  }

  public void execute(long appId, Runnable task) {
    synchronized (tasksByApp) {
      tasksByApp.computeIfAbsent(appId, id -> new ArrayDeque<>()).add(task);
    }
    pool.execute(() -> takeNext().run());
  }

  /** Waits briefly for the queued tasks. */
  @Override
  public void close() {
    pool.shutdown();
    try {
      boolean unused = pool.awaitTermination(CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Runnable takeNext() {
    synchronized (tasksByApp) {
      Map.Entry<Long, Queue<Runnable>> first = tasksByApp.entrySet().iterator().next();
      Long appId = first.getKey();
      Queue<Runnable> tasks = first.getValue();
      Runnable task = tasks.remove();
      tasksByApp.remove(appId);
      if (!tasks.isEmpty()) {
        tasksByApp.put(appId, tasks);
      }
      return task;
    }
  }
}
