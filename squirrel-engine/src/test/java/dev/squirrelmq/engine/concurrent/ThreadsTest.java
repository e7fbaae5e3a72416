package dev.squirrelmq.engine.concurrent;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ThreadsTest {
  private final AtomicInteger runs = new AtomicInteger();

  @Test
  void aSupervisedThreadStartsAgainAfterAnErrorAndEndsWhenItsLoopReturns() {
    Thread thread = Threads.supervised("test", this::failTheFirstRun);

    thread.start();

    eventually(() -> assertThat(thread.isAlive()).isFalse());
    assertThat(runs).hasValue(2);
  }

  @Test
  void aRecurringTaskGoesOnAfterAnError() {
    try (RecurringTask task =
        RecurringTask.every("test", Duration.ofMillis(1), this::failTheFirstRun)) {
      task.start();

      eventually(() -> assertThat(runs).hasValueGreaterThan(2));
    }
  }

  @Test
  void theTimerGoesOnAfterAnError() {
    try (Threads threads = new Threads()) {
      threads.later(Duration.ZERO, this::failTheFirstRun);
      threads.later(Duration.ZERO, this::failTheFirstRun);

      eventually(() -> assertThat(runs).hasValue(2));
    }
  }

  @Test
  void aReadThatComesAfterTheCloseIsStillAnswered() {
    Threads threads = new Threads();
    threads.close();

    assertThat(CompletableFuture.supplyAsync(() -> "read", threads.readers()))
        .isCompletedWithValue("read");
  }

  private void failTheFirstRun() {
    if (runs.incrementAndGet() == 1) {
      throw new StackOverflowError("thrown by the test");
    }
  }
}
