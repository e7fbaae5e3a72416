package dev.squirrelmq.springtests;

import java.time.Instant;

/** A payload. */
public record Order(long orderId, Instant placedAt) {
  public static final Order SAMPLE =
      new Order(9_007_199_254_740_993L, Instant.parse("2030-01-02T03:04:05Z"));
}
