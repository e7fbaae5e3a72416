package dev.squirrelmq.client.listener;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** The threads that run the handler: as many as there is work for, within a range. */
final class HandlerPool {
  private static final Duration IDLE_TIME = Duration.ofSeconds(60);
  private static final Duration INTERRUPT_PATIENCE = Duration.ofSeconds(1);

  private final String subscription;
  private final int min;
  private final int max;
  private final PrefetchWindow window;
  private final HandlerInvoker invoker;
  private final Set<Thread> threads = new HashSet<>();
  private int started;
  private int wanted;

  HandlerPool(
      String subscription, int min, int max, PrefetchWindow window, HandlerInvoker invoker) {
    this.subscription = subscription;
    this.min = min;
    this.max = max;
    this.window = window;
    this.invoker = invoker;
  }

  synchronized void growTo(int busy) {
    wanted = Math.min(busy, max);
    while (threads.size() < wanted) {
      Thread thread = new Thread(this::run, "squirrel-" + subscription + "-" + ++started);
      thread.setDaemon(true);
      thread.start();
      threads.add(thread);
    }
  }

  /** Interrupts the handlers, and gives them a moment to report it. */
  void interrupt() throws InterruptedException {
    synchronized (this) {
      threads.forEach(Thread::interrupt);
    }
    window.awaitSettled(INTERRUPT_PATIENCE);
  }

  private void run() {
    do {
      try {
        for (LeasedDelivery lease = window.begin(IDLE_TIME);
            lease != null;
            lease = window.begin(IDLE_TIME)) {
          long start = System.nanoTime();
          try {
            invoker.make(lease);
          } finally {
            window.end(lease, System.nanoTime() - start);
          }
        }
      } catch (InterruptedException e) {
        // Ignore the interrupt. A handler may have caused it, and the window reports a close.
      }
    } while (!retire());
  }

  private synchronized boolean retire() {
    return (window.isClosed() || threads.size() > Math.max(min, wanted))
        && threads.remove(Thread.currentThread());
  }
}
