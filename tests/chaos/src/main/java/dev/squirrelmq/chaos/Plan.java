package dev.squirrelmq.chaos;

import java.time.Duration;
import java.util.Locale;

/** What a run does. It lasts longer than its time if it needs to, to reach the two counts. */
record Plan(
    Store store,
    long seed,
    Duration time,
    int faults,
    int messages,
    Duration roundTrip,
    int brokers,
    boolean kafka) {
  enum Store {
    SQLITE,
    CLUSTER,
    MYSQL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
