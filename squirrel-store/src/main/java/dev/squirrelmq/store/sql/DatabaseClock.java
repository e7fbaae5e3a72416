package dev.squirrelmq.store.sql;

import java.util.function.LongSupplier;

/**
 * The database's time, carried forward with the monotonic clock between readings. All nodes
 * therefore agree on the time, whatever their own clocks say.
 */
public final class DatabaseClock implements LongSupplier {
  private final String query;
  private volatile long offsetMicros;
  private boolean set;

  /** The query reads the database's time in microseconds since 1970. */
  public DatabaseClock(String query) {
    this.query = query;
  }

  /** A reading is a little old when it arrives, so this clock runs behind rather than ahead. */
  public synchronized void adjust(SqlSession sql) {
    long sent = micros();
    long reading = sql.query(query, ResultRow::number).get(0);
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
