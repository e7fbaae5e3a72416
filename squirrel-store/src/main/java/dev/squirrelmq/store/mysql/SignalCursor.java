package dev.squirrelmq.store.mysql;

import java.time.Duration;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Remembers which rows of the table {@code signal} a listener has read. Ids are given out before
 * the commit, so row 8 can appear before row 7. The cursor then stays at 6 for a while, and keeps
 * row 8 from being heard twice.
 */
final class SignalCursor {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final NavigableSet<Long> readAhead = new TreeSet<>();
  private long position;
  private long completeAt;

  SignalCursor(long position, long nanos) {
    this.position = position;
    this.completeAt = nanos;
  }

  /** Every row up to this id has been read, or given up on. */
  long position() {
    return position;
  }

  /** Notes a row after the position, and returns whether it is read for the first time. */
  boolean add(long id) {
    return readAhead.add(id);
  }

  /** Moves on after a poll, and returns whether it gave up on missing rows. */
  boolean advance(long nanos) {
    while (readAhead.remove(position + 1)) {
      position++;
      completeAt = nanos;
    }
    boolean givesUp = !readAhead.isEmpty() && nanos - completeAt > PATIENCE.toNanos();
    if (givesUp) {
      position = readAhead.last();
      readAhead.clear();
    }
    if (readAhead.isEmpty()) {
      completeAt = nanos;
    }
    return givesUp;
  }
}
