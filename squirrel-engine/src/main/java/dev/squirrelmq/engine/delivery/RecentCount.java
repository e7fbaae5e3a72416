package dev.squirrelmq.engine.delivery;

import java.util.concurrent.TimeUnit;

/** About how often something has happened in the last eighth of a second. */
final class RecentCount {
  private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(125);

  private long periodBegan = System.nanoTime();
  private int thisPeriod;
  private int lastPeriod;

  void count() {
    roll();
    thisPeriod++;
  }

  int lately() {
    roll();
    return Math.max(thisPeriod, lastPeriod);
  }

  private void roll() {
    long age = System.nanoTime() - periodBegan;
    if (age >= PERIOD) {
      lastPeriod = age < 2 * PERIOD ? thisPeriod : 0;
      thisPeriod = 0;
      periodBegan += age;
    }
  }
}
