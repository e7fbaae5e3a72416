package dev.squirrelmq.engine.commit;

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

  private static Job<Boolean> job(long appId, int rows) {
    return new Job<>(appId, Work.onRows(rows, ledger -> true));
  }

  private static Job<Boolean> patient() {
    return new Job<>(
        1,
        new Work<>() {
          @Override
          public Boolean run(Ledger ledger) {
            return true;
          }

          @Override
          public boolean isPatient() {
            return true;
          }
        });
  }

  private Job<?> add(Job<?> job, long keyId) {
    queue.add(job, new JobQueue.Sender(job.appId, keyId, false), true);
    return job;
  }

  @Test
  void aQuietSenderIsInTheNextBatchWhateverAnotherHasQueued() throws InterruptedException {
    IntStream.range(0, 10).forEach(i -> add(job(1, 1000), 0));
    Job<Boolean> quiet = job(2, 1);
    add(quiet, 0);
    assertThat(queue.take()).contains(quiet).hasSizeLessThan(6);
  }

  @Test
  void smallJobsGetAsLargeAShareAsAnotherSendersLargeOnes() throws InterruptedException {
    IntStream.range(0, 64).forEach(i -> add(job(1, 128), 5));
    IntStream.range(0, 5000).forEach(i -> add(job(1, 1), 0));
    List<Job<?>> batch = queue.take();
    assertThat(batch).filteredOn(job -> job.cost == Work.ROW).hasSizeBetween(1000, 1024);
    assertThat(batch).filteredOn(job -> job.cost > Work.ROW).hasSize(8);
  }

  @Test
  void aJobThatFillsABatchShutsNobodyOutAndStillGetsItsTurn() throws InterruptedException {
    Job<?> huge = add(job(1, 3000), 5);
    IntStream.range(0, 9000).forEach(i -> add(job(1, 1), 0));
    assertThat(queue.take()).hasSize(2048).doesNotContain(huge);
    assertThat(queue.take()).contains(huge);
  }

  @Test
  void aSendersJobsKeepTheirOrder() throws InterruptedException {
    List<Job<?>> jobs = IntStream.range(0, 50).<Job<?>>mapToObj(i -> job(1, 1)).toList();
    jobs.forEach(job -> add(job, 0));
    assertThat(queue.take()).isEqualTo(jobs);
  }

  @Test
  void aFloodIsRefusedWhileThereIsStillRoomForOthers() throws InterruptedException {
    assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(i -> add(job(1, 1000), 5)))
        .isInstanceOf(SquirrelException.Unavailable.class);
    Job<Boolean> other = job(1, 1000);
    add(other, 6);
    assertThat(queue.take()).contains(other);
  }

  @Test
  void receiptsPassTheirKeysOwnPublishes() throws InterruptedException {
    IntStream.range(0, 10).forEach(i -> add(job(1, 1000), 5));
    Job<Boolean> receipts = job(1, 1000);
    queue.add(receipts, new JobQueue.Sender(1, 5, true), true);
    assertThat(queue.take()).contains(receipts).hasSizeLessThan(6);
  }

  @Test
  void aPatientJobGoesAtOnceIfNothingElseWaits() throws InterruptedException {
    Job<?> patient = add(patient(), 0);
    assertThat(queue.take()).containsExactly(patient);
  }

  @Test
  void batchesPassPatientJobsUntilTheFirstHasWaitedLongEnough() throws InterruptedException {
    Job<?> first = add(patient(), 0);
    nanoTime.addAndGet(JobQueue.PATIENCE.toNanos() - 1);
    Job<?> second = add(patient(), 0);
    Job<?> urgent = add(job(1, 1), 5);
    assertThat(queue.take()).containsExactly(urgent);

    nanoTime.incrementAndGet();
    Job<?> later = add(job(1, 1), 5);
    assertThat(queue.take()).containsExactly(later, first, second);
  }

  @Test
  void aPatientJobThatIsHurriedStaysAheadOfLaterOnes() throws InterruptedException {
    Job<?> patient = add(patient(), 0);
    queue.hurry();
    Job<?> later = add(job(1, 1), 0);
    assertThat(queue.take()).containsExactly(patient, later);
  }

  @Test
  void closingLeavesNoPatientJobBehind() throws InterruptedException {
    Job<?> patient = add(patient(), 0);
    Job<?> urgent = add(job(1, 1), 5);
    queue.close();
    assertThat(queue.take()).containsExactly(urgent);
    assertThat(queue.take()).containsExactly(patient);
    assertThat(queue.take()).isEmpty();
  }
}
