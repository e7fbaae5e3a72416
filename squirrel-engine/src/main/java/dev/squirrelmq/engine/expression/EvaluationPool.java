package dev.squirrelmq.engine.expression;

import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.tx.Writer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The threads that evaluate expressions. Parties take turns, and each uses one thread at most. So
 * that no party slows the rest of the node, it gets half a core for ordinary expressions, and a
 * tenth of a core for costly ones.
 */
final class EvaluationPool implements AutoCloseable {
  private static final int THREADS = Math.max(4, Runtime.getRuntime().availableProcessors() / 2);
  private static final long TURN_NANOS = Duration.ofMillis(1).toNanos();

  // What an ordinary evaluation takes at most, with the parsing of its body.
  private static final long ORDINARY_NANOS = 150_000;
  private static final long ORDINARY_NANOS_PER_BYTE = 25;

  // Each nanosecond on the processor is paid for with this many of real time.
  private static final int ORDINARY_PRICE = 2;
  private static final int COSTLY_PRICE = 10;

  /**
   * How far a party may owe before it rests. This covers code that the JVM has not compiled yet.
   */
  private static final long CREDIT_NANOS = Duration.ofSeconds(3).toNanos();

  /** A task ends early after this long, or with this many bytes of results. */
  private static final long TASK_NANOS = Duration.ofMillis(250).toNanos();

  private static final long TASK_BYTES = 16 * 1024 * 1024;

  private static final int MOST_IDLE_PARTIES = 1000;

  private final Runnable loadLanguage;
  private final Map<Long, Party> parties = new HashMap<>();
  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(THREADS, Threads.named("expression"));
  private boolean closed;

  /** Loading the language takes a second, which no party pays for. */
  EvaluationPool(Runnable loadLanguage) {
    this.loadLanguage = loadLanguage;
  }

  /**
   * Applies a function to items in their order. The answer may hold the results of only the first
   * items, but at least one. It comes on a thread of this pool.
   */
  synchronized <T, R> CompletableFuture<List<R>> map(
      long partyId,
      List<T> items,
      ToIntFunction<T> itemBytes,
      Function<T, R> function,
      ToIntFunction<R> resultBytes) {
    if (closed) {
      return CompletableFuture.failedFuture(Writer.stopping());
    }
    if (items.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    Task<T, R> task = new Task<>(items, itemBytes, function, resultBytes);
    if (parties.size() > MOST_IDLE_PARTIES && !parties.containsKey(partyId)) {
      parties
          .values()
          .removeIf(party -> !party.scheduled && party.paidUpAt - System.nanoTime() < 0);
    }
    Party party = parties.computeIfAbsent(partyId, id -> new Party());
    party.tasks.add(task);
    if (!party.scheduled) {
      schedule(party);
    }
    return task.answer;
  }

  @Override
  public void close() {
    List<Task<?, ?>> waiting = new ArrayList<>();
    synchronized (this) {
      closed = true;
      parties.values().forEach(party -> waiting.addAll(party.tasks));
      threads.shutdownNow();
    }
    waiting.forEach(task -> task.answer.completeExceptionally(Writer.stopping()));
  }

  private void schedule(Party party) {
    party.scheduled = true;
    long rest = party.paidUpAt - System.nanoTime() - CREDIT_NANOS;
    Future<?> unused = threads.schedule(() -> takeTurn(party), rest, TimeUnit.NANOSECONDS);
  }

  private void takeTurn(Party party) {
    Task<?, ?> task = first(party);
    long began = System.nanoTime();
    long charge = 0;
    try {
      loadLanguage.run();
      long before = processorTime();
      long allowance = task.advance();
      long used = processorTime() - before;
      charge =
          Math.min(used, allowance) * ORDINARY_PRICE + Math.max(0, used - allowance) * COSTLY_PRICE;
    } catch (RuntimeException | Error e) {
      task.failure = e;
    }
    boolean done = task.isDone();
    endTurn(party, done, charge, began);
    if (done) {
      task.complete();
    }
  }

  private synchronized Task<?, ?> first(Party party) {
    return party.tasks.element();
  }

  private synchronized void endTurn(Party party, boolean done, long charge, long turnBegan) {
    Task<?, ?> task = party.tasks.remove();
    if (!done) {
      party.tasks.add(task);
    }
    party.paidUpAt = turnBegan + Math.max(0, party.paidUpAt - turnBegan) + charge;
    party.scheduled = false;
    if (!party.tasks.isEmpty() && !closed) {
      schedule(party);
    }
  }

  /** Real time would charge a party for a garbage collection or a busy machine. */
  private static long processorTime() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  private static final class Party {
    final Deque<Task<?, ?>> tasks = new ArrayDeque<>();
    long paidUpAt = System.nanoTime();
    boolean scheduled;
  }

  private static final class Task<T, R> {
    final CompletableFuture<List<R>> answer = new CompletableFuture<>();
    @Nullable Throwable failure;

    private final List<T> items;
    private final ToIntFunction<T> itemBytes;
    private final Function<T, R> function;
    private final ToIntFunction<R> resultBytes;
    private final List<R> results = new ArrayList<>();
    private final long createdAt = System.nanoTime();
    private long bytes;

    Task(
        List<T> items,
        ToIntFunction<T> itemBytes,
        Function<T, R> function,
        ToIntFunction<R> resultBytes) {
      this.items = items;
      this.itemBytes = itemBytes;
      this.function = function;
      this.resultBytes = resultBytes;
    }

    /** Works for one turn, and returns the time that ordinary expressions could take for it. */
    long advance() {
      long began = System.nanoTime();
      long ordinary = 0;
      do {
        T item = items.get(results.size());
        R result = function.apply(item);
        results.add(result);
        bytes += resultBytes.applyAsInt(result);
        ordinary += ORDINARY_NANOS + ORDINARY_NANOS_PER_BYTE * itemBytes.applyAsInt(item);
      } while (!isFull() && System.nanoTime() - began < TURN_NANOS);
      return ordinary;
    }

    boolean isDone() {
      return failure != null || isFull() || System.nanoTime() - createdAt >= TASK_NANOS;
    }

    void complete() {
      if (failure == null) {
        answer.complete(results);
      } else {
        answer.completeExceptionally(failure);
      }
    }

    private boolean isFull() {
      return results.size() == items.size() || bytes >= TASK_BYTES;
    }
  }
}
