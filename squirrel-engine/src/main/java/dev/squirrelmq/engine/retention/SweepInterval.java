package dev.squirrelmq.engine.retention;

import java.time.Duration;

/** Paces a sweep: ten rounds within the time that it enforces, as far as the bounds allow. */
public final class SweepInterval {
  public static final Duration SHORTEST = Duration.ofMillis(500);
  private static final Duration LONGEST = Duration.ofSeconds(30);

  private long began;

  /** Begins a round if one is due. */
  public boolean begin(long now, Duration enforced) {
    long interval =
        Math.min(Math.max(enforced.toMillis() / 10, SHORTEST.toMillis()), LONGEST.toMillis());
    // The clock may have been set back.
    if (Math.abs(now - began) < interval) {
      return false;
    }
    began = now;
    return true;
  }
}
