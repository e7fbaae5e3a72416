package dev.squirrelmq.push;

import java.util.concurrent.TimeUnit;

/**
 * Spreads out events that would happen all at once. Pushes that began together time out together,
 * and recording and replacing a thousand of them would keep the event loops from everyone else.
 */
final class Stagger {
  static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** This many events may pass without a wait. */
  static final int BURST = 16;

  private long nextAt;

  Stagger(long now) {
    nextAt = now - BURST * STEP_NANOS;
  }

  /** Reserves the next free moment, and returns how many nanoseconds from {@code now} it is. */
  synchronized long reserve(long now) {
    long wait = Math.min(Math.max(nextAt - now, -BURST * STEP_NANOS) + STEP_NANOS, LONGEST_NANOS);
    nextAt = now + wait;
    return Math.max(0, wait);
  }
}
