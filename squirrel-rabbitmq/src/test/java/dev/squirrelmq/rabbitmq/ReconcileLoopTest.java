package dev.squirrelmq.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ReconcileLoopTest {
  @Test
  void theLoopGoesOnAfterAnError() {
    AtomicBoolean failed = new AtomicBoolean();
    CompletableFuture<Void> ranAgain = new CompletableFuture<>();
    ReconcileLoop loop =
        new ReconcileLoop(
            "test",
            () -> {
              if (!failed.getAndSet(true)) {
                throw new StackOverflowError("thrown by the test");
              }
              ranAgain.complete(null);
              return Duration.ofHours(1);
            });

    loop.start();
    loop.wake();

    assertThat(ranAgain).succeedsWithin(Duration.ofSeconds(20));
    loop.stop();
  }
}
