package dev.squirrelmq.chaos.system;

import dev.squirrelmq.testbed.Wait;
import java.time.Duration;

/**
 * Starts a process until it stays up. A node does not start while its store is away, nor a server
 * while the children of its last run hold their memory or ports.
 */
final class Supervisor {
  private static final Duration PAUSE = Duration.ofMillis(500);

  private Supervisor() {}

  static void insistOn(Runnable start) {
    long deadline = System.nanoTime() + Wait.PATIENCE.toNanos();
    while (true) {
      try {
        start.run();
        return;
      } catch (AssertionError refused) {
        if (System.nanoTime() - deadline > 0) {
          throw refused;
        }
        Wait.sleep(PAUSE);
      }
    }
  }
}
