package dev.squirrelmq.test;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * The clock of a {@link TestNode}. It runs as the system's does, so that short retries and leases
 * pass by themselves, and jumps when told to.
 */
public final class TestClock implements InstantSource {
  private final Runnable afterJump;
  private volatile Runnable beforeJump = () -> {};
  private volatile Duration lead = Duration.ZERO;

  TestClock(Runnable afterJump) {
    this.afterJump = afterJump;
  }

  void beforeJump(Runnable action) {
    beforeJump = action;
  }

  @Override
  public Instant instant() {
    return Instant.now().plus(lead);
  }

  /** Jumps ahead. What falls due is delivered right after, on the node's threads. */
  public synchronized void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("the clock cannot go back, by " + time.negated());
    }
    beforeJump.run();
    lead = lead.plus(time);
    afterJump.run();
  }

  /** Jumps to an instant that is still ahead. */
  public synchronized void set(Instant instant) {
    advance(Duration.between(instant(), instant));
  }
}
