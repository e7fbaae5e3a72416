package dev.squirrelmq.store;

import java.util.function.LongSupplier;

/**
 * The database's time, carried forward on the monotonic clock, so the node's own does not matter.
 */
final class DatabaseClock implements LongSupplier {
  private volatile long offsetMicros;
  private boolean set;

  /** A reading is a little old when it arrives, so this clock runs behind rather than ahead. */
  synchronized void adjust(Sql sql) {
    long sent = micros();
    long reading =
        sql.query("SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint", Row::number)
            .get(0);
    long lowest = reading - micros();
    long highest = reading - sent;
    if (!set || offsetMicros < lowest || offsetMicros > highest) {
      offsetMicros = lowest;
      set = true;
    }
  }

  @Override
  public long getAsLong() {
    return (micros() + offsetMicros) / 1000;
  }

  private static long micros() {
    return System.nanoTime() / 1000;
  }
}
