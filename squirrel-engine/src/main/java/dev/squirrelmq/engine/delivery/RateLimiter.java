package dev.squirrelmq.engine.delivery;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Spaces attempts evenly, for {@code ratePerSecond}. Times are monotonic nanoseconds. */
final class RateLimiter {
  /** Timers ring late, and this much of the lost time may be made up. */
  static final long SLACK = TimeUnit.MILLISECONDS.toNanos(50);

  private long gap;
  private long nextAt;

  void setRate(@Nullable Double perSecond) {
    long newGap = perSecond == null ? 0 : (long) (1e9 / perSecond);
    nextAt += Math.min(0, newGap - gap);
    gap = newGap;
  }

  /** When the next attempt may start. */
  long nextAt() {
    return gap == 0 ? 0 : nextAt;
  }

  void count(long now) {
    if (gap != 0) {
      nextAt = Math.max(nextAt, now - SLACK) + gap;
    }
  }
}
