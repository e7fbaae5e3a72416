package dev.squirrelmq.client;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.internal.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Threads that make blocking calls for asynchronous callers. The JDK's own asynchronous send starts
 * a thread per request on a machine with two cores or fewer.
 */
final class BlockingCallPool {
  private static final long IDLE_SECONDS = 30;

  private final ThreadPoolExecutor threads;

  private BlockingCallPool(String name, int core, int most, BlockingQueue<Runnable> waiting) {
    threads =
        new ThreadPoolExecutor(
            core, most, IDLE_SECONDS, TimeUnit.SECONDS, waiting, DaemonThreads.named(name));
    threads.allowCoreThreadTimeOut(true);
  }

  /** For short calls, which can wait for a thread. */
  static BlockingCallPool queueing(String name, int threads, int waiting) {
    return new BlockingCallPool(name, threads, threads, new LinkedBlockingQueue<>(waiting));
  }

  /** For long calls, such as pulls. Each gets a thread at once or is refused. */
  static BlockingCallPool immediate(String name, int threads) {
    return new BlockingCallPool(name, 0, threads, new SynchronousQueue<>());
  }

  static SquirrelException closed() {
    return new SquirrelException.Unavailable("closed", "the client is closed", null);
  }

  void run(Runnable task) {
    threads.execute(task);
  }

  /** Starts a call. Cancelling the future interrupts it. */
  <T> CompletableFuture<T> call(Supplier<T> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      Future<?> task = threads.submit(() -> complete(result, call));
      var unused =
          result.whenComplete(
              (value, failure) -> {
                if (result.isCancelled()) {
                  task.cancel(true);
                }
              });
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(
          threads.isShutdown()
              ? closed()
              : new SquirrelException.Throttled(
                  "client-busy", "too many calls wait in this client", Duration.ofSeconds(1)));
    }
    return result;
  }

  /** Waits for the running calls, and interrupts any that outlast the given time. */
  void finish(Duration patience) {
    threads.shutdown();
    try {
      if (threads.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    abort();
  }

  /** Interrupts the running and the queued calls, so that each reports its failure. */
  void abort() {
    boolean wasInterrupted = Thread.interrupted();
    for (Runnable waiting : threads.shutdownNow()) {
      Thread.currentThread().interrupt();
      waiting.run();
    }
    var unused = Thread.interrupted();
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static <T> void complete(CompletableFuture<T> result, Supplier<T> call) {
    try {
      result.complete(call.get());
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
  }
}
