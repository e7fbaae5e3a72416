package dev.squirrelmq.javaapi;

import java.time.Instant;

record Order(long id, String customer, Instant placedAt) {
  static final Order SAMPLE =
      new Order(9_007_199_254_740_993L, "李雷", Instant.parse("2030-01-02T03:04:05Z"));
}
