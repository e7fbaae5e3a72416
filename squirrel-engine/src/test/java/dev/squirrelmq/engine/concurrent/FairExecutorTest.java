package dev.squirrelmq.engine.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class FairExecutorTest {
  @Test
  void anAppWithManyTasksDelaysAnotherByOnlyOne() {
    List<String> ran = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> queued = new CompletableFuture<>();
    CompletableFuture<Void> finished = new CompletableFuture<>();
    try (FairExecutor executor = new FairExecutor("test", 1)) {
      executor.execute(0, queued::join);
      List.of("a1", "a2", "a3").forEach(name -> executor.execute(1, () -> ran.add(name)));
      executor.execute(1, () -> finished.complete(null));
      executor.execute(2, () -> ran.add("b1"));
      queued.complete(null);
      finished.join();
    }

    assertThat(ran).containsExactly("a1", "b1", "a2", "a3");
  }
}
