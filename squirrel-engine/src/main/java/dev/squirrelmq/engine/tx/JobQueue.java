package dev.squirrelmq.engine.tx;

import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.LongSupplier;

/**
 * Jobs that wait for the writer. Senders get equal shares of cost, not of jobs, so that small jobs
 * keep up beside large ones. Each sender's jobs keep their order, but for patient ones.
 */
final class JobQueue {
  /** Caps a transaction, so that nobody waits long behind one. */
  private static final long BATCH_COST = 4L * 1024 * 1024;

  /** Requests are refused once this much is waiting. */
  private static final long CAPACITY = 64L * 1024 * 1024;

  /** How long batches may pass a patient job by. */
  static final Duration PATIENCE = Duration.ofMillis(25);

  private final Map<Sender, Line> lines = new HashMap<>();
  private final Queue<Turn> turns =
      new PriorityQueue<>(Comparator.comparingLong(Turn::place).thenComparingLong(Turn::arrival));
  private final Map<QueuedJob<?>, Sender> gathered = new LinkedHashMap<>();
  private final LongSupplier nanoTime;
  private long gatheringSince;
  private long queued;
  private long arrivals;
  private long placeServed;
  private boolean closed;

  JobQueue(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /**
   * Queues a job. A sender may fill no more than is still free, so there is always room for
   * another.
   *
   * @param refusable false for the engine's own jobs, whose number is bounded elsewhere
   */
  synchronized void add(QueuedJob<?> job, Sender sender, boolean refusable) {
    if (closed) {
      throw Writer.stopping();
    }
    Line line = lines.get(sender);
    if (refusable && (line == null ? 0 : line.cost) + job.cost > CAPACITY - queued) {
      throw new SquirrelException.Unavailable(
          "overloaded", "more is waiting to be stored than this node may hold; try again", null);
    }
    if (job.isPatient()) {
      gatheringSince = gathered.isEmpty() ? nanoTime.getAsLong() : gatheringSince;
      gathered.put(job, sender);
    } else {
      lineUp(job, sender);
    }
    queued += job.cost;
    notifyAll();
  }

  /** Whatever is queued, up to the cap; it never waits to fill a batch. Empty once closed. */
  synchronized List<QueuedJob<?>> take() throws InterruptedException {
    while (turns.isEmpty() && gathered.isEmpty() && !closed) {
      wait();
    }
    if (turns.isEmpty() || nanoTime.getAsLong() - gatheringSince >= PATIENCE.toNanos()) {
      hurry();
    }
    List<QueuedJob<?>> batch = new ArrayList<>();
    long cost = 0;
    while (cost < BATCH_COST && !turns.isEmpty()) {
      Turn turn = turns.remove();
      placeServed = turn.place;
      turn.line.cost -= turn.job.cost;
      cost += turn.job.cost;
      batch.add(turn.job);
      if (--turn.line.jobs == 0) {
        lines.remove(turn.line.sender);
      }
    }
    queued -= cost;
    return batch;
  }

  /** Lines the patient jobs up, ahead of whatever their senders add later. */
  synchronized void hurry() {
    gathered.forEach(this::lineUp);
    gathered.clear();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void lineUp(QueuedJob<?> job, Sender sender) {
    Line line = lines.computeIfAbsent(sender, Line::new);
    line.jobs++;
    line.cost += job.cost;
    line.lastPlace = Math.max(line.lastPlace, placeServed) + job.cost;
    turns.add(new Turn(line.lastPlace, arrivals++, line, job));
  }

  /** A key's receipts have a line apart from its other jobs. */
  record Sender(long appId, long keyId, boolean receipts) {}

  /** A job's place lies as far behind its sender's last as the job costs. */
  private record Turn(long place, long arrival, Line line, QueuedJob<?> job) {}

  private static final class Line {
    final Sender sender;
    int jobs;
    long cost;
    long lastPlace;

    Line(Sender sender) {
      this.sender = sender;
    }
  }
}
