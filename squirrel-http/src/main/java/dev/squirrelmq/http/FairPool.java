package dev.squirrelmq.http;

import dev.squirrelmq.engine.auth.Caller;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A thread pool with fair queuing. Each caller has a bounded queue and a share of the threads. */
final class FairPool implements AutoCloseable {
  private final int threads;
  private final int share;
  private final int mostWaiting;
  private final ExecutorService executor;

  /** The caller that was served most recently is the last entry. */
  private final Map<Caller, CallerQueue> queues = new LinkedHashMap<>();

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
    CallerQueue known = queues.get(caller);
    if (known != null && known.tasks.size() >= mostWaiting) {
      throw Problems.callerBusy("this caller has " + mostWaiting + " calls waiting already");
    }
    if (waiting >= 4 * mostWaiting || executor.isShutdown()) {
      throw Problems.nodeBusy("this node has too many calls waiting");
    }
    CallerQueue queue = queues.computeIfAbsent(caller, CallerQueue::new);
    queue.tasks.add(task);
    waiting++;
    startNext();
  }

  private synchronized void startNext() {
    if (running == threads || executor.isShutdown()) {
      return;
    }
    for (CallerQueue queue : queues.values()) {
      if (queue.running < share && !queue.tasks.isEmpty()) {
        start(queue, queue.tasks.remove());
        return;
      }
    }
  }

  private void start(CallerQueue queue, Runnable task) {
    waiting--;
    running++;
    queue.running++;
    queues.remove(queue.caller);
    queues.put(queue.caller, queue);
    executor.execute(
        () -> {
          try {
            task.run();
          } finally {
            finished(queue);
          }
        });
  }

  private synchronized void finished(CallerQueue queue) {
    running--;
    if (--queue.running == 0 && queue.tasks.isEmpty()) {
      queues.remove(queue.caller);
    }
    startNext();
  }

  private static final class CallerQueue {
    final Caller caller;
    final Queue<Runnable> tasks = new ArrayDeque<>();
    int running;

    CallerQueue(Caller caller) {
      this.caller = caller;
    }
  }
}
