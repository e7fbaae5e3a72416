package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads one queue, on a connection of its own, through one {@link ChannelConsumer} after another. A
 * consumer that is held back for long ends, and the next one starts from the first message that is
 * not stored.
 */
final class QueueReader {
  private final BrokerConnection link;
  private final String queue;
  private final int prefetch;
  private final Function<InboundMessage, InboundJob> reader;
  private final ByteBudget budget;
  private final Executor background;
  private final Runnable onLoss;
  private final AtomicBoolean taking = new AtomicBoolean(true);
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile @Nullable ChannelConsumer consumer;
  private volatile @Nullable Loss loss;

  /** Why the broker or the network ended the reading, and when by {@link System#nanoTime}. */
  record Loss(String reason, long at) {}

  QueueReader(
      BrokerConnection link,
      String queue,
      int prefetch,
      Function<InboundMessage, InboundJob> reader,
      ByteBudget budget,
      Executor background,
      Runnable onLoss) {
    this.link = link;
    this.queue = queue;
    this.prefetch = prefetch;
    this.reader = reader;
    this.budget = budget;
    this.background = background;
    this.onLoss = onLoss;
  }

  void start() throws IOException {
    ChannelConsumer next = new ChannelConsumer(link, reader, budget, background, this::lost);
    consumer = next;
    var unused = next.drained().thenAcceptAsync(skipped -> replace(next, skipped), background);
    if (taking.get()) {
      next.start(queue, prefetch);
    } else {
      next.stop();
    }
  }

  boolean isTaking() {
    return taking.get() && link.isOpen();
  }

  boolean isIdle() {
    ChannelConsumer current = consumer;
    return current == null || current.isIdle();
  }

  @Nullable Loss loss() {
    return loss;
  }

  /** Stops taking messages, and disconnects once the open jobs are done. */
  CompletableFuture<Void> finish() {
    taking.set(false);
    ChannelConsumer current = consumer;
    if (current != null) {
      current.stop();
    }
    return closed;
  }

  private void lost(String reason) {
    if (taking.get()) {
      loss = new Loss(reason, System.nanoTime());
      var unused = finish();
      onLoss.run();
    }
  }

  /**
   * It waits for room first, or the broker would send the same messages in vain again and again.
   */
  private void replace(ChannelConsumer drained, long skippedBytes) {
    if (budget.take(skippedBytes, this::isTaking)) {
      budget.giveBack(skippedBytes);
    }
    drained.close();
    try {
      if (taking.get()) {
        start();
        return;
      }
    } catch (IOException | ShutdownSignalException e) {
      lost(CloseReasons.text(e));
    }
    link.close();
    closed.complete(null);
  }
}
