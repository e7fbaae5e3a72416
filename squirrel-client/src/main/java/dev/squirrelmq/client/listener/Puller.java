package dev.squirrelmq.client.listener;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.SquirrelException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps a prefetch window filled: with one thread, and with a few once a flood has come. */
final class Puller {
  private static final Logger LOG = System.getLogger(Listener.class.getName());

  /**
   * Short, so that closing can let the last pull end and release what it brings. A pull that is cut
   * off may have leased deliveries, which would each lose an attempt.
   */
  private static final Duration WAIT = Duration.ofSeconds(1);

  private static final Duration LAST_PULL_PATIENCE = WAIT.plusSeconds(5);
  private static final int MOST_THREADS = 3;
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);

  private final String subscription;
  private final Inlet inlet;
  private final Duration lease;
  private final Runnable whenMissing;
  private final PrefetchWindow window;
  private final HandlerPool workers;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile @Nullable Throwable failure;

  Puller(
      String subscription,
      Inlet inlet,
      Duration lease,
      Runnable whenMissing,
      PrefetchWindow window,
      HandlerPool workers) {
    this.subscription = subscription;
    this.inlet = inlet;
    this.lease = lease;
    this.whenMissing = whenMissing;
    this.window = window;
    this.workers = workers;
    addThread();
  }

  Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  void awaitEnd() throws InterruptedException {
    long deadline = System.nanoTime() + LAST_PULL_PATIENCE.toNanos();
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } finally {
      threads.forEach(Thread::interrupt);
    }
  }

  private synchronized void addThread() {
    if (threads.size() < MOST_THREADS) {
      Thread thread = new Thread(this::run, "squirrel-" + subscription + "-pull");
      thread.setDaemon(false);
      threads.add(thread);
      thread.start();
    }
  }

  private void run() {
    try {
      for (int room = window.awaitRoom(); room > 0; room = window.awaitRoom()) {
        try {
          pull(room);
        } catch (RuntimeException | Error e) {
          failed(e);
          window.pause(PAUSE_AFTER_FAILURE);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void pull(int room) {
    List<Delivery> deliveries = List.of();
    try {
      if (window.hasRoom()) {
        addThread();
      }
      deliveries = Futures.await(inlet.pull(new Inlet.Request(room, WAIT, lease)));
    } catch (SquirrelException.NotFound e) {
      // Pulls that overlap fail together, and the callback need not be thread-safe.
      if (!window.isClosed() && Thread.currentThread().equals(threads.get(0))) {
        whenMissing.run();
      }
      throw e;
    } finally {
      workers.growTo(window.add(room, deliveries));
    }
    if (failure != null) {
      failure = null;
      LOG.log(Level.INFO, "Pulling from " + subscription + " works again");
    }
  }

  private void failed(Throwable cause) {
    Throwable before = failure;
    if (!window.isClosed() && (before == null || before.getClass() != cause.getClass())) {
      LOG.log(
          Level.WARNING, "Cannot pull from " + subscription + ", and will keep trying: " + cause);
    }
    failure = cause;
  }
}
