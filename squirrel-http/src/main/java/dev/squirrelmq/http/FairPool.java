package dev.squirrelmq.http;

import dev.squirrelmq.engine.auth.Caller;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads that callers take turns on. No caller gets all of them, or a queue without end. */
final class FairPool implements AutoCloseable {
  private final int threads;
  private final int share;
  private final int mostWaiting;
  private final ExecutorService executor;

  /** Whoever was served last stands last. */
  private final Map<Caller, Lane> lanes = new LinkedHashMap<>();

  private int running;
  private int waiting;

  /**
   * Starts no thread yet.
   *
   * @param share threads that one caller may use at once
   * @param mostWaiting tasks that one caller may have waiting; all together may have four times
   *     that
   */
  FairPool(String name, int threads, int share, int mostWaiting) {
    this.threads = threads;
    this.share = share;
    this.mostWaiting = mostWaiting;
    this.executor =
        Executors.newCachedThreadPool(
            task -> {
              Thread thread = new Thread(task, name);
              thread.setDaemon(true);
              return thread;
            });
  }

  /** An executor that throws a 429 or a 503 when there is no room. */
  Executor of(Caller caller) {
    return task -> submit(caller, task);
  }

  @Override
  public synchronized void close() {
    executor.shutdown();
  }

  private synchronized void submit(Caller caller, Runnable task) {
    Lane known = lanes.get(caller);
    if (known != null && known.tasks.size() >= mostWaiting) {
      throw Problems.callerBusy("this caller has " + mostWaiting + " calls waiting already");
    }
    if (waiting >= 4 * mostWaiting || executor.isShutdown()) {
      throw Problems.nodeBusy("this node has too many calls waiting");
    }
    Lane lane = lanes.computeIfAbsent(caller, Lane::new);
    lane.tasks.add(task);
    waiting++;
    startNext();
  }

  private synchronized void startNext() {
    if (running == threads || executor.isShutdown()) {
      return;
    }
    for (Lane lane : lanes.values()) {
      if (lane.running < share && !lane.tasks.isEmpty()) {
        start(lane, lane.tasks.remove());
        return;
      }
    }
  }

  private void start(Lane lane, Runnable task) {
    waiting--;
    running++;
    lane.running++;
    lanes.remove(lane.caller);
    lanes.put(lane.caller, lane);
    executor.execute(
        () -> {
          try {
            task.run();
          } finally {
            finished(lane);
          }
        });
  }

  private synchronized void finished(Lane lane) {
    running--;
    if (--lane.running == 0 && lane.tasks.isEmpty()) {
      lanes.remove(lane.caller);
    }
    startNext();
  }

  private static final class Lane {
    final Caller caller;
    final Queue<Runnable> tasks = new ArrayDeque<>();
    int running;

    Lane(Caller caller) {
      this.caller = caller;
    }
  }
}
