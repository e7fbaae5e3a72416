package dev.squirrelmq.client.listener;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Limits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The deliveries that a listener holds and has not settled, and how many more it may take. */
final class PrefetchWindow {
  private static final long PREFETCH_NANOS = Duration.ofMillis(250).toNanos();
  private static final int MOST_PREFETCH = 4 * Limits.BATCH;

  /** A pull that brings this many has probably left more behind. */
  private static final int LARGE_PULL = Limits.BATCH / 2;

  /** Replies in flight are not counted as held, so only pulls of up to this size overlap. */
  private static final int LIGHT_PULL_BYTES = Limits.BATCH_BYTES / 4;

  private static final int HANDLING_TIME_SAMPLES = 16;

  private final int threads;
  private final @Nullable Integer fixedPrefetch;
  private final long leaseNanos;
  private final ReceiptSender receipts;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition arrived = lock.newCondition();
  private final Condition freed = lock.newCondition();
  private final Set<LeasedDelivery> unsettled = new HashSet<>();
  private final Deque<LeasedDelivery> waiting = new ArrayDeque<>();
  private int running;
  private int requested;
  private boolean overlapping;
  private long heldBytes;
  private long handlingNanos;
  private volatile boolean closed;

  PrefetchWindow(
      int threads, @Nullable Integer fixedPrefetch, Duration lease, ReceiptSender receipts) {
    this.threads = threads;
    this.fixedPrefetch = fixedPrefetch;
    this.leaseNanos = lease.toNanos();
    this.receipts = receipts;
  }

  boolean isClosed() {
    return closed;
  }

  /**
   * Waits until there is room for a pull, and returns how many deliveries to ask for. Returns zero
   * once closed. The room stays taken until {@link #add} is called for that pull.
   */
  int awaitRoom() throws InterruptedException {
    while (!closed && receipts.isBehind()) {
      pause(Duration.ofMillis(50));
    }
    lock.lock();
    try {
      while (!closed && room() == 0) {
        freed.await();
      }
      int room = closed ? 0 : room();
      requested += room;
      return room;
    } finally {
      lock.unlock();
    }
  }

  /** Whether there is room for a pull right now. */
  boolean hasRoom() {
    lock.lock();
    try {
      return !closed && room() > 0;
    } finally {
      lock.unlock();
    }
  }

  /** Sleeps for the given time, or until the window is closed. */
  void pause(Duration time) throws InterruptedException {
    await(() -> closed, time);
  }

  /** Adds what a pull for {@code asked} has brought, and returns how many threads could be busy. */
  int add(int asked, List<Delivery> deliveries) {
    lock.lock();
    try {
      requested -= asked;
      long heldBefore = heldBytes;
      for (Delivery delivery : deliveries) {
        LeasedDelivery lease = new LeasedDelivery(delivery, this);
        unsettled.add(lease);
        waiting.add(lease);
        heldBytes += lease.size();
        arrived.signal();
      }
      // A listener on a broker has a fixed prefetch, and must keep the order of its queue.
      overlapping =
          fixedPrefetch == null
              && deliveries.size() >= LARGE_PULL
              && heldBytes - heldBefore <= LIGHT_PULL_BYTES;
      if (closed) {
        releaseWaiting(0);
      }
      signalIfFreed();
      return running + waiting.size();
    } finally {
      lock.unlock();
    }
  }

  /** The next delivery to handle; null if none came in time, or once closed. */
  @Nullable LeasedDelivery begin(Duration patience) throws InterruptedException {
    lock.lock();
    try {
      for (long left = patience.toNanos(); !closed && left > 0; ) {
        LeasedDelivery next = waiting.poll();
        if (next == null) {
          left = arrived.awaitNanos(left);
        } else if (System.nanoTime() - next.renewedAt > leaseNanos) {
          // The lease could not be extended, so another consumer may have the delivery by now.
          settle(next, SettleRequest.RELEASE);
        } else {
          next.stage = LeasedDelivery.Stage.RUNNING;
          running++;
          return next;
        }
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  /** Notes that the handler has finished a delivery, and how long it took. */
  void end(LeasedDelivery lease, long nanos) {
    lock.lock();
    try {
      lease.stage = LeasedDelivery.Stage.RETURNED;
      running--;
      long average = handlingNanos + (nanos - handlingNanos) / HANDLING_TIME_SAMPLES;
      handlingNanos = Math.max(1, handlingNanos == 0 ? nanos : average);
      signalIfFreed();
    } finally {
      lock.unlock();
    }
  }

  void settle(LeasedDelivery lease, SettleRequest settlement) {
    lock.lock();
    try {
      if (unsettled.remove(lease)) {
        heldBytes -= lease.size();
        // A listener on a broker has a fixed prefetch, and gets more only as it acknowledges.
        boolean holdsOthersUp =
            lease.delivery.message().orderKey() != null || fixedPrefetch != null;
        receipts.add(settlement, lease.delivery.receipt(), holdsOthersUp);
        signalIfFreed();
      }
    } finally {
      lock.unlock();
    }
  }

  /** The leases that have used a third of their time and are not being extended already. */
  List<LeasedDelivery> beginExtending() {
    lock.lock();
    try {
      long now = System.nanoTime();
      if (fixedPrefetch == null
          && !waiting.isEmpty()
          && now - waiting.getFirst().renewedAt > leaseNanos / 3) {
        // The handler has slowed down since these were fetched: other consumers may be free.
        handlingNanos = 0;
        releaseWaiting(threads - running);
      }
      List<LeasedDelivery> due =
          unsettled.stream()
              .filter(lease -> !lease.extending && now - lease.renewedAt > leaseNanos / 3)
              .toList();
      due.forEach(lease -> lease.extending = true);
      return due;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Notes how an extension ended.
   *
   * @param stale the receipts that Squirrel no longer honours; null if it did not answer
   */
  void endExtending(List<LeasedDelivery> leases, long askedAt, @Nullable Set<String> stale) {
    lock.lock();
    try {
      for (LeasedDelivery lease : leases) {
        if (stale == null) {
          lease.extending = false;
        } else if (!stale.contains(lease.delivery.receipt())) {
          lease.extending = false;
          lease.renewedAt = askedAt;
        } else if (waiting.remove(lease)) {
          settle(lease, SettleRequest.RELEASE);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  void close() {
    lock.lock();
    try {
      closed = true;
      releaseWaiting(0);
      arrived.signalAll();
      freed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  boolean awaitSettled(Duration patience) throws InterruptedException {
    return await(() -> running == 0 && unsettled.isEmpty(), patience);
  }

  /** Releases the deliveries whose handler has returned without acknowledging them. */
  void releaseForgotten() {
    lock.lock();
    try {
      List.copyOf(unsettled).stream()
          .filter(lease -> lease.stage == LeasedDelivery.Stage.RETURNED)
          .forEach(lease -> settle(lease, SettleRequest.RELEASE));
    } finally {
      lock.unlock();
    }
  }

  /**
   * Zero while a pull would be small and the handlers still have enough work. Pulls overlap only in
   * a flood, when one at a time would leave the node waiting for the listener.
   */
  private int room() {
    int prefetch = prefetch();
    int free = threads + prefetch - unsettled.size() - requested;
    boolean needed = requested == 0 && waiting.isEmpty() && running < threads;
    boolean worthIt = free > Math.min(prefetch / 2, Limits.BATCH) && heldBytes < Limits.BATCH_BYTES;
    if (free <= 0 || !(needed || worthIt) || (requested > 0 && !overlapping)) {
      return 0;
    }
    return Math.min(free, Limits.BATCH);
  }

  private int prefetch() {
    if (fixedPrefetch != null) {
      return fixedPrefetch;
    }
    return handlingNanos == 0
        ? 0
        : (int) Math.min(MOST_PREFETCH, threads * (PREFETCH_NANOS / handlingNanos));
  }

  private void releaseWaiting(int keep) {
    while (waiting.size() > keep) {
      settle(waiting.removeLast(), SettleRequest.RELEASE);
    }
  }

  private void signalIfFreed() {
    if (closed || room() > 0) {
      freed.signalAll();
    }
  }

  private boolean await(BooleanSupplier condition, Duration patience) throws InterruptedException {
    lock.lock();
    try {
      long left = patience.toNanos();
      while (!condition.getAsBoolean() && left > 0) {
        left = freed.awaitNanos(left);
      }
      return condition.getAsBoolean();
    } finally {
      lock.unlock();
    }
  }
}
