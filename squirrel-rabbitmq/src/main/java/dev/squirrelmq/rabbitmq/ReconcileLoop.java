package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that runs rounds of work, each after a pause or at once when it is woken. */
final class ReconcileLoop {
  private static final Logger log = LoggerFactory.getLogger(ReconcileLoop.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);
  private final AtomicReference<CompletableFuture<Void>> next =
      new AtomicReference<>(new CompletableFuture<>());
  private volatile boolean stopped;

  /**
   * Prepares the thread.
   *
   * @param round does one round of work, and returns how long to pause
   */
  ReconcileLoop(String role, Supplier<Duration> round) {
    thread = BrokerClient.threads(role).newThread(() -> run(round));
  }

  void start() {
    thread.start();
  }

  void wake() {
    wakeUps.release();
  }

  /** Waits for the end of a round that begins after this call. */
  void awaitRound(Duration patience) {
    CompletableFuture<Void> round = requireNonNull(next.get());
    wake();
    round.copy().completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  /** Lets the present round end, and begins no other. */
  void stop() {
    stopped = true;
    wake();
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
        Duration pause = runRound(job);
        round.complete(null);
        if (wakeUps.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    requireNonNull(next.get()).complete(null);
  }

  /** No failure may end the thread, because nothing else would reconnect to the broker. */
  private Duration runRound(Supplier<Duration> job) {
    try {
      return job.get();
    } catch (RuntimeException | Error e) {
      log.error("A round of {} failed, and runs again", thread.getName(), e);
      return PAUSE_AFTER_FAILURE;
    }
  }
}
