package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.PendingTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tells when a receiver is down, and paces and picks the probes until it is back. */
final class Backoff {
  private static final int FAILURES_IN_A_ROW = 20;
  private static final long FIRST_GAP = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_GAP = TimeUnit.SECONDS.toNanos(30);
  private static final int CANDIDATES = 64;

  private int failures;
  private long gap = FIRST_GAP;
  private long probeAt;
  private long probeBegan;
  private boolean probing;
  private Cursor cursor = new Cursor(0, 0);

  boolean active() {
    return failures >= FAILURES_IN_A_ROW;
  }

  /** Counts a failure that says the receiver is down, and tells whether it starts the back-off. */
  boolean countFailure() {
    if (active() || ++failures < FAILURES_IN_A_ROW) {
      return false;
    }
    start();
    return true;
  }

  void start() {
    failures = FAILURES_IN_A_ROW;
    gap = FIRST_GAP;
    probeAt = System.nanoTime() + gap;
    cursor = new Cursor(0, 0);
  }

  /** Notes a sign of life, and tells whether it ends the back-off. */
  boolean end() {
    boolean wasActive = active();
    failures = 0;
    return wasActive;
  }

  void probeNow() {
    probeAt = System.nanoTime();
  }

  boolean probing() {
    return probing;
  }

  long nanosUntilProbe() {
    return probeAt - System.nanoTime();
  }

  Cursor beginProbe() {
    probing = true;
    probeBegan = System.nanoTime();
    return cursor;
  }

  void probeWith(long messageId) {
    cursor = new Cursor(messageId, Math.max(cursor.highest(), messageId));
  }

  void endProbe() {
    probing = false;
    gap = Math.min(2 * gap, LONGEST_GAP);
    long now = System.nanoTime();
    probeAt = now + Math.min(gap, LONGEST_GAP - (now - probeBegan));
  }

  /** The message of the last probe, and the newest that any probe has had. */
  record Cursor(long last, long highest) {
    /**
     * An untried delivery if there is one, since those that failed may be the very cause; otherwise
     * each in turn.
     */
    Optional<Pending> pick(PendingTable table, long subscriptionId, Set<Long> underWay, long now) {
      Set<Pending.Stage> stalled = Set.of(Pending.Stage.READY, Pending.Stage.OUTAGE);
      int limit = CANDIDATES + underWay.size();
      Stream<Supplier<List<Pending>>> choices =
          Stream.of(
              () ->
                  table.inStages(
                      subscriptionId,
                      Set.of(Pending.Stage.READY),
                      new IdRange(highest, Long.MAX_VALUE, limit, false)),
              () ->
                  table.inStages(
                      subscriptionId, stalled, new IdRange(last, Long.MAX_VALUE, limit, false)),
              () ->
                  table.inStages(
                      subscriptionId, stalled, new IdRange(0, Long.MAX_VALUE, limit, false)),
              () -> table.due(subscriptionId, now, limit));
      return choices
          .flatMap(choice -> choice.get().stream())
          .filter(
              delivery ->
                  delivery.expiresAt() > now && !underWay.contains(delivery.key().messageId()))
          .findFirst();
    }
  }
}
