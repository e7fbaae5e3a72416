package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A thread that does its job again and again: after a pause, or at once when nudged. */
final class Rounds {
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

  private final Thread thread;
  private final Semaphore nudges = new Semaphore(0);
  private final AtomicReference<CompletableFuture<Void>> next =
      new AtomicReference<>(new CompletableFuture<>());
  private volatile boolean stopped;

  /**
   * Prepares the thread.
   *
   * @param round does the job, and says how long to pause
   */
  Rounds(String role, Supplier<Duration> round) {
    thread = Connector.threads(role).newThread(() -> run(round));
  }

  void start() {
    thread.start();
  }

  void nudge() {
    nudges.release();
  }

  /** Waits for the end of a round that begins after this call. */
  void awaitRound(Duration patience) {
    CompletableFuture<Void> round = requireNonNull(next.get());
    nudge();
    round.copy().completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  /** Lets the present round end, and begins no other. */
  void stop() {
    stopped = true;
    nudge();
  }

  boolean isStopped() {
    return stopped;
  }

  void awaitStop() {
    try {
      thread.join(STOP_PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Supplier<Duration> job) {
    try {
      while (!stopped) {
        CompletableFuture<Void> round = requireNonNull(next.getAndSet(new CompletableFuture<>()));
        Duration pause = job.get();
        round.complete(null);
        if (nudges.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
          nudges.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    requireNonNull(next.get()).complete(null);
  }
}
