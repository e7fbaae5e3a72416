package dev.squirrelmq.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Caller;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairPoolTest {
  private static final Caller GREEDY = Caller.admin("a");
  private static final Caller OTHER = Caller.admin("b");
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final CompletableFuture<String> gate = new CompletableFuture<>();
  private final List<String> ran = new CopyOnWriteArrayList<>();

  @Test
  void aCallerThatBlocksItsShareOfThreadsHoldsUpNobodyElse() {
    try (FairPool pool = new FairPool("test", 3, 2, 2)) {
      IntStream.range(0, 4).forEach(unused -> pool.of(GREEDY).execute(() -> ran.add(gate.join())));
      assertThatThrownBy(() -> pool.of(GREEDY).execute(() -> {}))
          .isInstanceOf(SquirrelException.Throttled.class);

      pool.of(OTHER).execute(() -> ran.add("other"));
      await().atMost(PATIENCE).until(() -> ran.equals(List.of("other")));

      gate.complete("greedy");
      await().atMost(PATIENCE).until(() -> ran.size() == 5);
    }
  }

  @Test
  void callersTakeTurns() {
    try (FairPool pool = new FairPool("test", 1, 1, 10)) {
      pool.of(GREEDY).execute(gate::join);
      for (Caller caller : List.of(GREEDY, GREEDY, GREEDY, OTHER, OTHER)) {
        pool.of(caller).execute(() -> ran.add(caller.app()));
      }
      gate.complete("");

      await().atMost(PATIENCE).until(() -> ran.size() == 5);
      assertThat(ran).containsExactly("a", "b", "a", "b", "a");
    }
  }

  @Test
  void theQueueOfAllCallersTogetherIsBounded() {
    try (FairPool pool = new FairPool("test", 1, 1, 1)) {
      IntStream.range(0, 5).forEach(n -> pool.of(Caller.admin("k" + n)).execute(gate::join));
      assertThatThrownBy(() -> pool.of(OTHER).execute(() -> {}))
          .isInstanceOf(SquirrelException.Unavailable.class);
      gate.complete("");
    }
  }
}
