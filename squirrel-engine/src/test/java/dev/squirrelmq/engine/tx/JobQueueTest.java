package dev.squirrelmq.engine.tx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobQueueTest {
  private final AtomicLong nanoTime = new AtomicLong();
  private final JobQueue queue = new JobQueue(nanoTime::get);

  private static QueuedJob<Boolean> job(long appId, int rows) {
    return new QueuedJob<>(appId, WriteJob.onRows(rows, ledger -> true));
  }

  private static QueuedJob<Boolean> patient() {
    return new QueuedJob<>(
        1,
        new WriteJob<>() {
          @Override
          public Boolean run(AppTransaction ledger) {
            return true;
          }

          @Override
          public boolean isPatient() {
            return true;
          }
        });
  }

  private QueuedJob<?> add(QueuedJob<?> job, long keyId) {
    queue.add(job, new JobQueue.Sender(job.appId, keyId, false), true);
    return job;
  }

  @Test
  void aQuietSenderIsInTheNextBatchWhateverAnotherHasQueued() throws InterruptedException {
    IntStream.range(0, 10).forEach(i -> add(job(1, 1000), 0));
    QueuedJob<Boolean> quiet = job(2, 1);
    add(quiet, 0);
    assertThat(queue.take()).contains(quiet).hasSizeLessThan(6);
  }

  @Test
  void smallJobsGetAsLargeAShareAsAnotherSendersLargeOnes() throws InterruptedException {
    IntStream.range(0, 64).forEach(i -> add(job(1, 128), 5));
    IntStream.range(0, 5000).forEach(i -> add(job(1, 1), 0));
    List<QueuedJob<?>> batch = queue.take();
    assertThat(batch).filteredOn(job -> job.cost == WriteJob.ROW).hasSizeBetween(1000, 1024);
    assertThat(batch).filteredOn(job -> job.cost > WriteJob.ROW).hasSize(8);
  }

  @Test
  void aJobThatFillsABatchShutsNobodyOutAndStillGetsItsTurn() throws InterruptedException {
    QueuedJob<?> huge = add(job(1, 3000), 5);
    IntStream.range(0, 9000).forEach(i -> add(job(1, 1), 0));
    assertThat(queue.take()).hasSize(2048).doesNotContain(huge);
    assertThat(queue.take()).contains(huge);
  }

  @Test
  void aSendersJobsKeepTheirOrder() throws InterruptedException {
    List<QueuedJob<?>> jobs =
        IntStream.range(0, 50).<QueuedJob<?>>mapToObj(i -> job(1, 1)).toList();
    jobs.forEach(job -> add(job, 0));
    assertThat(queue.take()).isEqualTo(jobs);
  }

  @Test
  void aFloodIsRefusedWhileThereIsStillRoomForOthers() throws InterruptedException {
    assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(i -> add(job(1, 1000), 5)))
        .isInstanceOf(SquirrelException.Unavailable.class);
    QueuedJob<Boolean> other = job(1, 1000);
    add(other, 6);
    assertThat(queue.take()).contains(other);
  }

  @Test
  void receiptsPassTheirKeysOwnPublishes() throws InterruptedException {
    IntStream.range(0, 10).forEach(i -> add(job(1, 1000), 5));
    QueuedJob<Boolean> receipts = job(1, 1000);
    queue.add(receipts, new JobQueue.Sender(1, 5, true), true);
    assertThat(queue.take()).contains(receipts).hasSizeLessThan(6);
  }

  @Test
  void aPatientJobGoesAtOnceIfNothingElseWaits() throws InterruptedException {
    QueuedJob<?> patient = add(patient(), 0);
    assertThat(queue.take()).containsExactly(patient);
  }

  @Test
  void batchesPassPatientJobsUntilTheFirstHasWaitedLongEnough() throws InterruptedException {
    QueuedJob<?> first = add(patient(), 0);
    nanoTime.addAndGet(JobQueue.PATIENCE.toNanos() - 1);
    QueuedJob<?> second = add(patient(), 0);
    QueuedJob<?> urgent = add(job(1, 1), 5);
    assertThat(queue.take()).containsExactly(urgent);

    nanoTime.incrementAndGet();
    QueuedJob<?> later = add(job(1, 1), 5);
    assertThat(queue.take()).containsExactly(later, first, second);
  }

  @Test
  void aPatientJobThatIsHurriedStaysAheadOfLaterOnes() throws InterruptedException {
    QueuedJob<?> patient = add(patient(), 0);
    queue.hurry();
    QueuedJob<?> later = add(job(1, 1), 0);
    assertThat(queue.take()).containsExactly(patient, later);
  }

  @Test
  void closingLeavesNoPatientJobBehind() throws InterruptedException {
    QueuedJob<?> patient = add(patient(), 0);
    QueuedJob<?> urgent = add(job(1, 1), 5);
    queue.close();
    assertThat(queue.take()).containsExactly(urgent);
    assertThat(queue.take()).containsExactly(patient);
    assertThat(queue.take()).isEmpty();
  }
}
