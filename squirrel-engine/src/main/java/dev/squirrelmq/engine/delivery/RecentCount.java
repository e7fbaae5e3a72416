package dev.squirrelmq.engine.delivery;

import java.util.concurrent.TimeUnit;

/** About how often something has happened in the last eighth of a second. */
final class RecentCount {
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(125);

  private long periodBegan;
  private int thisPeriod;
  private int lastPeriod;

  void count(long now) {
    roll(now);
    thisPeriod++;
  }

  int lately(long now) {
    roll(now);
    return Math.max(thisPeriod, lastPeriod);
  }

  private void roll(long now) {
    long age = now - periodBegan;
    if (age >= PERIOD_NANOS) {
      lastPeriod = age < 2 * PERIOD_NANOS ? thisPeriod : 0;
      thisPeriod = 0;
      periodBegan = now;
    }
  }
}
