package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.IdRange;
import java.util.OptionalLong;

/**
 * Time-ordered ids: 41 bits of milliseconds, 12 of sequence and 10 of worker number. The sequence
 * lies above the worker, so that a node can exceed another node's last id without running ahead of
 * the clock.
 */
public final class Ids {
  /** The start of 2015, which gives ids 19 digits until 2084, so they also sort as text. */
  private static final long EPOCH = 1_420_070_400_000L;

  private static final int WORKER_BITS = 10;
  private static final int TIME_SHIFT = 22;
  private static final long LAST_MILLI = Long.MAX_VALUE >> TIME_SHIFT;

  private long last;
  private long worker;

  /** Starts anew above every id that the store has seen, whatever the clock says. */
  public synchronized void start(long nodeId, long highestStored) {
    worker = nodeId % Cluster.WORKERS;
    last = Math.max(last, highestStored);
  }

  /** An id above {@code floor} and above all earlier ones of this node. */
  public synchronized long next(long now, long floor) {
    long following = ((Math.max(last, floor) >> WORKER_BITS) + 1) << WORKER_BITS;
    long slot = Math.max(following, firstAt(now));
    // The worker number is rotated by the sequence. Ids of different nodes still differ, and
    // successive ids differ in their low bits, which hash tables use.
    last = slot | ((worker + (slot >> WORKER_BITS)) % Cluster.WORKERS);
    return last;
  }

  /** No id made at or after this time is lower. */
  public static long firstAt(long time) {
    return Math.min(Math.max(time, EPOCH) - EPOCH, LAST_MILLI) << TIME_SHIFT;
  }

  /** The ids that an app's messages so far can have, if {@code from <= publishedAt < to}. */
  public static IdRange publishedBetween(
      AppState app, long from, long to, int limit, boolean newestFirst) {
    long latest = Math.min(to, timeOf(app.lastId())) + app.idLead();
    return new IdRange(
        firstAt(from) - 1, Math.min(app.lastId() + 1, firstAt(latest + 1)), limit, newestFirst);
  }

  public static long timeOf(long id) {
    return (id >> TIME_SHIFT) + EPOCH;
  }

  /** The id that a text stands for, if it could be one. */
  public static OptionalLong parse(String text) {
    try {
      long id = Long.parseLong(text);
      return id > 0 && Long.toString(id).equals(text) ? OptionalLong.of(id) : OptionalLong.empty();
    } catch (NumberFormatException e) {
      return OptionalLong.empty();
    }
  }
}
