package dev.squirrelmq.rabbitmq;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Bounds the messages that are held in memory by their bytes, which AMQP's prefetch cannot do. */
final class ByteBudget {
  private static final long GLANCE_MILLIS = 100;

  private final int size;
  private final Semaphore free;

  ByteBudget(int size) {
    this.size = size;
    this.free = new Semaphore(size);
  }

  /**
   * Waits for room for as long as the caller still wants it. A message larger than the whole budget
   * is admitted when no other is held.
   */
  boolean take(long bytes, BooleanSupplier wanted) {
    try {
      while (wanted.getAsBoolean()) {
        if (free.tryAcquire((int) Math.min(bytes, size), GLANCE_MILLIS, TimeUnit.MILLISECONDS)) {
          return true;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return false;
  }

  void giveBack(long bytes) {
    free.release((int) Math.min(bytes, size));
  }
}
