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
  /** What nginx takes by default. */
  static final int BATCH_BYTES = 1024 * 1024;

  private static final int SENDERS = 4;

  private final BatchSender sender;
  private final long maxQueuedBytes;
  private final Background threads = Background.queueing("squirrel-publish", SENDERS, SENDERS);
  private final Deque<Submission> waiting = new ArrayDeque<>();
  private final Set<String> keysInFlight = new HashSet<>();
  private long queuedBytes;
  private int senders;
  private boolean closed;

  PublishQueue(BatchSender sender, long maxQueuedBytes) {
    this.sender = sender;
    this.maxQueuedBytes = maxQueuedBytes;
  }

  synchronized CompletableFuture<List<Published>> add(Submission submission) {
    if (closed) {
      throw Background.closed();
    }
    if (queuedBytes > 0 && queuedBytes + submission.weight() > maxQueuedBytes) {
      throw new SquirrelException.Throttled(
          "client-queue-full",
          "unanswered publishes take all of this client's %d bytes: wait for some of them"
              .formatted(maxQueuedBytes),
          Duration.ofSeconds(1));
    }
    queuedBytes += submission.weight();
    waiting.add(submission);
    if (senders < SENDERS && canSend()) {
      senders++;
      threads.run(this::sendAll);
    }
    return submission.result;
  }

  void close(Duration patience) {
    synchronized (this) {
      closed = true;
    }
    threads.finish(patience);
  }

  private void sendAll() {
    for (List<Submission> batch = take(); !batch.isEmpty(); batch = take()) {
      Runnable answers = sender.send(batch);
      // Free the keys first: what a caller has chained to its answer may publish with one.
      release(batch);
      answers.run();
    }
  }

  /** The next batch; if there is none, the calling sender is off duty. */
  private synchronized List<Submission> take() {
    List<Submission> batch = new ArrayList<>();
    int messages = 0;
    long bytes = 0;
    while (canSend()) {
      Submission next = waiting.getFirst();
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
    batch.forEach(submission -> keysInFlight.addAll(submission.orderKeys));
    if (batch.isEmpty()) {
      senders--;
    }
    return batch;
  }

  private synchronized void release(List<Submission> batch) {
    for (Submission submission : batch) {
      queuedBytes -= submission.weight();
      submission.orderKeys.forEach(keysInFlight::remove);
    }
  }

  private boolean canSend() {
    return !waiting.isEmpty() && Collections.disjoint(keysInFlight, waiting.getFirst().orderKeys);
  }
}
