package dev.squirrelmq.http;

import dev.squirrelmq.engine.auth.Caller;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The memory that one request holds, from its headers to the last byte of its reply. */
final class MemoryReservation {
  /** About what a connection and a request take besides headers and body. */
  private static final long OVERHEAD = 4 * 1024;

  private static final int SMALL_BODY = 64 * 1024;

  private final HttpCapacity capacity;
  private final Caller caller;
  private final long base;
  private long small;
  private long large;

  MemoryReservation(HttpCapacity capacity, Caller caller, int headBytes) {
    this.capacity = capacity;
    this.caller = caller;
    this.base = OVERHEAD + headBytes;
    if (!capacity.small.tryTake(caller, base)) {
      throw capacity.small.refusal(caller, base);
    }
  }

  /** Raises the reservation to a body of this size, if there is room now. */
  synchronized boolean tryCover(long bytes) {
    if (bytes <= Math.max(small, large)) {
      return true;
    }
    if (bytes <= SMALL_BODY && capacity.small.tryTake(caller, bytes - small)) {
      small = bytes;
      return true;
    }
    if (capacity.large.tryTake(caller, bytes - large)) {
      large = bytes;
      return true;
    }
    return false;
  }

  /** Like {@link #tryCover}, but throws a refusal if there is no room. */
  synchronized void coverNow(long bytes) {
    if (!tryCover(bytes)) {
      throw capacity.large.refusal(caller, bytes - large);
    }
  }

  /** Like {@link #coverNow}, but first waits a moment for room. */
  synchronized CompletableFuture<@Nullable Void> cover(long bytes) {
    if (tryCover(bytes)) {
      return CompletableFuture.completedFuture(null);
    }
    return capacity.large.take(caller, bytes - large).thenRun(() -> granted(bytes));
  }

  void release() {
    long heldSmall;
    long heldLarge;
    synchronized (this) {
      heldSmall = base + small;
      heldLarge = large;
    }
    capacity.small.give(caller, heldSmall);
    if (heldLarge > 0) {
      capacity.large.give(caller, heldLarge);
    }
  }

  private synchronized void granted(long bytes) {
    large = bytes;
  }
}
