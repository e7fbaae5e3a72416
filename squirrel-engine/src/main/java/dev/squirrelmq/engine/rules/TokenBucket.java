package dev.squirrelmq.engine.rules;

import dev.squirrelmq.Limits;
import dev.squirrelmq.engine.spi.store.BucketRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.time.Duration;

/** A rate limit that all nodes share through the store, with a burst of one second's worth. */
public final class TokenBucket {
  private static final double MICROS_PER_SECOND = 1e6;

  private final AppTransaction tx;
  private final long holderId;
  private final double microsEach;
  private final double burst;
  private final long now;
  private final long emptyAt;

  /** The bucket of the app, key or subscription with the given id. */
  public TokenBucket(AppTransaction tx, long holderId, double ratePerSecond) {
    this.tx = tx;
    this.holderId = holderId;
    this.microsEach = MICROS_PER_SECOND / ratePerSecond;
    this.burst = Math.max(1, ratePerSecond);
    this.now = tx.now() * 1000;
    BucketRow stored = tx.buckets().get(holderId);
    long full = now - micros(burst);
    // No debt exceeds one batch; more means that the clock stepped back or the rate was raised.
    emptyAt =
        stored == null
            ? full
            : Math.min(Math.max(stored.emptyAt(), full), now + micros(Limits.BATCH));
  }

  /** How long until this many may pass. More than the burst may pass once the bucket is full. */
  public Duration waitFor(int count) {
    long micros = emptyAt + micros(Math.min(count, burst)) - now;
    return Duration.ofMillis(Math.max(0, micros + 999) / 1000);
  }

  public int available() {
    return waitFor(1).isZero() ? (int) Math.max(1, (double) (now - emptyAt) / microsEach) : 0;
  }

  public void take(int count) {
    tx.buckets().set(holderId, new BucketRow(holderId, emptyAt + micros(count)));
  }

  private long micros(double count) {
    return Math.round(count * microsEach);
  }
}
