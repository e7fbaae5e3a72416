package dev.squirrelmq.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** A timed stretch of work, with the processor time of its subject and of the load generator. */
record Lap(long messages, Instant start, Duration took, Duration subject, Duration generator) {
  static double rate(List<Lap> laps) {
    return 1e6 / microsEach(laps, Lap::took);
  }

  static double microsEach(List<Lap> laps, Function<Lap, Duration> time) {
    return laps.stream().map(time).mapToLong(Duration::toNanos).sum()
        / 1e3
        / laps.stream().mapToLong(Lap::messages).sum();
  }

  boolean includes(Instant time) {
    return time.isAfter(start) && time.isBefore(start.plus(took));
  }
}
