package dev.squirrelmq.store.postgresql;

import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlSession;
import java.util.function.LongSupplier;

/**
 * The database's time, carried forward with the monotonic clock between readings. All nodes
 * therefore agree on the time, whatever their own clocks say.
 */
final class DatabaseClock implements LongSupplier {
  private volatile long offsetMicros;
  private boolean set;

  /** A reading is a little old when it arrives, so this clock runs behind rather than ahead. */
  synchronized void adjust(SqlSession sql) {
    long sent = micros();
    long reading =
        sql.query(
                "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint",
                ResultRow::number)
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
