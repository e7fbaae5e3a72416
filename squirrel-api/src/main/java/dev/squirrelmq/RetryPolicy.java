package dev.squirrelmq;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The wait after attempt n is {@code min(maxDelay, initialDelay * multiplier^(n-1))}, plus up to
 * 20% jitter. A null stands for the default: 20 attempts, 5 seconds, a multiplier of 2, and 20
 * minutes.
 */
public record RetryPolicy(
    Integer maxAttempts, Duration initialDelay, Double multiplier, Duration maxDelay) {
  public static final RetryPolicy DEFAULT = new RetryPolicy(null, null, null, null);

  public RetryPolicy(
      @Nullable Integer maxAttempts,
      @Nullable Duration initialDelay,
      @Nullable Double multiplier,
      @Nullable Duration maxDelay) {
    Rules.range("retry.maxAttempts", maxAttempts, 1, 1_000_000);
    Rules.duration("retry.initialDelay", initialDelay, Duration.ZERO, Limits.LONGEST_DELAY);
    Rules.range("retry.multiplier", multiplier, 1, 1_000_000);
    Rules.duration("retry.maxDelay", maxDelay, Duration.ZERO, Limits.LONGEST_DELAY);
    this.maxAttempts = maxAttempts == null ? 20 : maxAttempts;
    this.initialDelay = initialDelay == null ? Duration.ofSeconds(5) : initialDelay;
    this.multiplier = multiplier == null ? 2.0 : multiplier;
    this.maxDelay = maxDelay == null ? Duration.ofMinutes(20) : maxDelay;
  }

  /** The wait after the given attempt, before jitter. */
  public Duration delayAfter(int attempt) {
    double millis = (double) initialDelay.toMillis() * Math.pow(multiplier, attempt - 1);
    return Duration.ofMillis(Math.min((long) millis, maxDelay.toMillis()));
  }
}
