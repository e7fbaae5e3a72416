package dev.squirrelmq.client.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class DaemonThreadsTest {
  @Test
  void aPeriodicTaskGoesOnAfterAnError() {
    AtomicBoolean failed = new AtomicBoolean();
    CompletableFuture<Void> ranAgain = new CompletableFuture<>();
    ScheduledExecutorService timer = DaemonThreads.timer("test");
    Runnable task =
        () -> {
          if (!failed.getAndSet(true)) {
            throw new StackOverflowError("thrown by the test");
          }
          ranAgain.complete(null);
        };

    var unused = timer.scheduleWithFixedDelay(task, 0, 1, TimeUnit.MILLISECONDS);

    assertThat(ranAgain).succeedsWithin(Duration.ofSeconds(20));
    timer.shutdownNow();
  }
}
