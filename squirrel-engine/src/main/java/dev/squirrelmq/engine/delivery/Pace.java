package dev.squirrelmq.engine.delivery;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Spreads a subscription's deliveries over time, for {@code ratePerSecond}. */
final class Pace {
  /** Timers ring late, and this much of the lost time may be made up. */
  private static final long SLACK = TimeUnit.MILLISECONDS.toNanos(50);

  private long gap;
  private long nextAt = System.nanoTime();

  void setRate(@Nullable Double perSecond) {
    long newGap = perSecond == null ? 0 : (long) (1e9 / perSecond);
    nextAt += Math.min(0, newGap - gap);
    gap = newGap;
  }

  long nanosUntilNext() {
    return gap == 0 ? 0 : nextAt - System.nanoTime();
  }

  void count() {
    if (gap != 0) {
      long earliest = System.nanoTime() - SLACK;
      nextAt = (nextAt - earliest < 0 ? earliest : nextAt) + gap;
    }
  }
}
