package dev.squirrelmq.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobQueueTest {
  private final JobQueue queue = new JobQueue();

  private static Job<Boolean> job(long appId, int rows) {
    return new Job<>(appId, Work.onRows(rows, ledger -> true));
  }

  @Test
  void aQuietSenderIsInTheNextBatchWhateverAnotherHasQueued() throws InterruptedException {
    IntStream.range(0, 10).forEach(i -> queue.add(job(1, 1000), 0, true));
    Job<Boolean> quiet = job(2, 1);
    queue.add(quiet, 0, true);
    assertThat(queue.take()).contains(quiet).hasSizeLessThan(6);
  }

  @Test
  void aSendersJobsKeepTheirOrder() throws InterruptedException {
    List<Job<?>> jobs = IntStream.range(0, 50).<Job<?>>mapToObj(i -> job(1, 1)).toList();
    jobs.forEach(job -> queue.add(job, 0, true));
    assertThat(queue.take()).isEqualTo(jobs);
  }

  @Test
  void aFloodIsRefusedWhileThereIsStillRoomForOthers() throws InterruptedException {
    assertThatThrownBy(
            () -> IntStream.range(0, 1000).forEach(i -> queue.add(job(1, 1000), 5, true)))
        .isInstanceOf(SquirrelException.Unavailable.class);
    Job<Boolean> other = job(1, 1000);
    queue.add(other, 6, true);
    assertThat(queue.take()).contains(other);
  }
}
