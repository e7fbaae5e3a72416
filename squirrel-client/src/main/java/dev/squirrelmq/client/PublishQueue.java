package dev.squirrelmq.client;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Published;
import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Gathers publishes into batches. It never waits to fill one: a batch is whatever has queued up
 * while the senders were busy. An order key is in one batch at a time, which keeps its call order.
 */
final class PublishQueue {
  /** The largest request body that nginx accepts by default. */
  static final int BATCH_BYTES = 1024 * 1024;

  private static final int SENDERS = 4;

  private final BatchSender sender;
  private final long maxQueuedBytes;
  private final BlockingCallPool threads =
      BlockingCallPool.queueing("squirrel-publish", SENDERS, SENDERS);
  private final Deque<PendingPublish> waiting = new ArrayDeque<>();
  private final Set<String> keysInFlight = new HashSet<>();
  private long queuedBytes;
  private int senders;
  private boolean closed;

  PublishQueue(BatchSender sender, long maxQueuedBytes) {
    this.sender = sender;
    this.maxQueuedBytes = maxQueuedBytes;
  }

  synchronized CompletableFuture<List<Published>> add(PendingPublish publish) {
    if (closed) {
      throw BlockingCallPool.closed();
    }
    if (queuedBytes > 0 && queuedBytes + publish.weight() > maxQueuedBytes) {
      throw new SquirrelException.Throttled(
          "client-queue-full",
          "unanswered publishes take all of this client's %d bytes: wait for some of them"
              .formatted(maxQueuedBytes),
          Duration.ofSeconds(1));
    }
    queuedBytes += publish.weight();
    waiting.add(publish);
    if (senders < SENDERS && canSend()) {
      senders++;
      threads.run(this::sendAll);
    }
    return publish.result;
  }

  void close(Duration patience) {
    synchronized (this) {
      closed = true;
    }
    threads.finish(patience);
  }

  private void sendAll() {
    for (List<PendingPublish> batch = take(); !batch.isEmpty(); batch = take()) {
      Runnable answers = sender.send(batch);
      // Release the order keys first, because a caller's callback may publish with the same key.
      release(batch);
      answers.run();
    }
  }

  /** Takes the next batch. If it is empty, the calling sender must stop. */
  private synchronized List<PendingPublish> take() {
    List<PendingPublish> batch = new ArrayList<>();
    int messages = 0;
    long bytes = 0;
    while (canSend()) {
      PendingPublish next = waiting.getFirst();
      messages += next.parts.size();
      bytes += next.length;
      if (!batch.isEmpty() && (messages > Limits.BATCH || bytes > BATCH_BYTES)) {
        break;
      }
      waiting.removeFirst();
      if (next.isCancelled()) {
        queuedBytes -= next.weight();
      } else {
        batch.add(next);
      }
    }
    batch.forEach(publish -> keysInFlight.addAll(publish.orderKeys));
    if (batch.isEmpty()) {
      senders--;
    }
    return batch;
  }

  private synchronized void release(List<PendingPublish> batch) {
    for (PendingPublish publish : batch) {
      queuedBytes -= publish.weight();
      publish.orderKeys.forEach(keysInFlight::remove);
    }
  }

  private boolean canSend() {
    return !waiting.isEmpty() && Collections.disjoint(keysInFlight, waiting.getFirst().orderKeys);
  }
}
