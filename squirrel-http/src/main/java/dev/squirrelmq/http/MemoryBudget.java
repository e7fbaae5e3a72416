package dev.squirrelmq.http;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A limit on memory, with a smaller limit for each caller. */
final class MemoryBudget {
  /**
   * Few requests may wait, because each holds up to 1 MiB that had arrived before it was paused.
   */
  private static final int MOST_WAITING = 12;

  private static final Executor AFTER_THE_WAIT =
      CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS, Runnable::run);

  private final long total;
  private final long share;
  private final Map<Caller, Long> held = new HashMap<>();
  private final List<Waiter> waiting = new ArrayList<>();
  private long used;

  MemoryBudget(long total, long share) {
    this.total = total;
    this.share = share;
  }

  /** One request is always let in, so that the largest body can pass in the smallest heap. */
  synchronized boolean tryTake(Caller caller, long bytes) {
    if (used > 0 && (used + bytes > total || isPastShare(caller, bytes))) {
      return false;
    }
    used += bytes;
    held.merge(caller, bytes, Long::sum);
    return true;
  }

  /** Waits a moment for room, which turns a burst into a queue rather than into refusals. */
  synchronized CompletableFuture<@Nullable Void> take(Caller caller, long bytes) {
    if (tryTake(caller, bytes)) {
      return CompletableFuture.completedFuture(null);
    }
    if (waiting.size() >= 2 * MOST_WAITING
        || waiting.stream().filter(other -> other.caller.equals(caller)).count() >= MOST_WAITING) {
      return CompletableFuture.failedFuture(refusal(caller, bytes));
    }
    Waiter waiter = new Waiter(caller, bytes, new CompletableFuture<>());
    waiting.add(waiter);
    AFTER_THE_WAIT.execute(
        () -> {
          if (leave(waiter)) {
            waiter.room.completeExceptionally(refusal(caller, bytes));
          }
        });
    return waiter.room;
  }

  void give(Caller caller, long bytes) {
    for (Waiter waiter : giveAndAdmit(caller, bytes)) {
      waiter.room.complete(null);
    }
  }

  synchronized SquirrelException refusal(Caller caller, long bytes) {
    return isPastShare(caller, bytes)
        ? Problems.callerBusy("this caller's open requests hold all the memory that one may have")
        : Problems.nodeBusy("open requests hold all the memory that this node has for them");
  }

  private synchronized List<Waiter> giveAndAdmit(Caller caller, long bytes) {
    used -= bytes;
    held.computeIfPresent(caller, (same, had) -> had == bytes ? null : had - bytes);
    if (waiting.isEmpty()) {
      return List.of();
    }
    List<Waiter> admitted = new ArrayList<>();
    for (Waiter waiter : waiting) {
      if (tryTake(waiter.caller, waiter.bytes)) {
        admitted.add(waiter);
      }
    }
    waiting.removeAll(admitted);
    return admitted;
  }

  private synchronized boolean leave(Waiter waiter) {
    return waiting.remove(waiter);
  }

  private boolean isPastShare(Caller caller, long bytes) {
    Long had = held.get(caller);
    return had != null && had + bytes > share;
  }

  private record Waiter(Caller caller, long bytes, CompletableFuture<@Nullable Void> room) {}
}
