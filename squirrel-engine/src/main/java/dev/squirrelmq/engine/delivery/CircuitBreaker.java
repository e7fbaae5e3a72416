package dev.squirrelmq.engine.delivery;

import java.util.concurrent.TimeUnit;

/**
 * Opens when a receiver seems to be down. While it is open, the subscription is backing off and
 * sends only single probes, further and further apart. Times are monotonic nanoseconds.
 */
final class CircuitBreaker {
  static final int FAILURES_TO_OPEN = 20;

  private static final long FIRST_GAP = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_GAP = TimeUnit.SECONDS.toNanos(30);

  private int failures;
  private long gap = FIRST_GAP;
  private long probeAt;
  private long probeBegan;
  private boolean probing;
  private Cursor cursor = Cursor.START;

  boolean isOpen() {
    return failures >= FAILURES_TO_OPEN;
  }

  /** Counts a failure that says the receiver is down, and tells whether it opened the circuit. */
  boolean countFailure(long now) {
    if (isOpen() || ++failures < FAILURES_TO_OPEN) {
      return false;
    }
    open(now);
    return true;
  }

  void open(long now) {
    failures = FAILURES_TO_OPEN;
    gap = FIRST_GAP;
    probeAt = now + gap;
    cursor = Cursor.START;
  }

  void close() {
    failures = 0;
  }

  long probeAt() {
    return probeAt;
  }

  void probeNow() {
    probeAt = 0;
  }

  boolean isProbing() {
    return probing;
  }

  Cursor beginProbe(long now) {
    probing = true;
    probeBegan = now;
    return cursor;
  }

  void probeWith(long messageId) {
    cursor = new Cursor(messageId, Math.max(cursor.highest(), messageId));
  }

  /** Ends a probe that was not sent. The next probe is due at once. */
  void cancelProbe() {
    probing = false;
  }

  void endProbe(long now) {
    probing = false;
    gap = Math.min(2 * gap, LONGEST_GAP);
    probeAt = Math.min(now + gap, probeBegan + LONGEST_GAP);
  }

  /** The message of the last probe, and the newest message of any probe. */
  record Cursor(long last, long highest) {
    static final Cursor START = new Cursor(0, 0);
  }
}
