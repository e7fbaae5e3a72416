package dev.squirrelmq.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EvaluationPoolTest {
  @AutoClose private final EvaluationPool pool = new EvaluationPool(() -> {});

  @Test
  void aPartyWithManyStuckTasksHoldsUpNoOtherParty() {
    var gate = new CompletableFuture<String>();
    List<CompletableFuture<List<String>>> stuck = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      stuck.add(run(1, gate::join));
    }

    assertThat(run(2, () -> "other").join()).containsExactly("other");

    gate.complete("late");
    assertThat(stuck).allSatisfy(task -> assertThat(task.join()).containsExactly("late"));
  }

  @Test
  void aTaskWithLargeResultsEndsEarly() {
    assertThat(pool.map(1, List.of("a", "b"), item -> 0, item -> item, result -> 1 << 24).join())
        .containsExactly("a");
  }

  @Test
  void aFailureEndsOnlyItsOwnTask() {
    var failing =
        run(
            1,
            () -> {
              throw new StackOverflowError();
            });

    assertThat(run(1, () -> "next").join()).containsExactly("next");
    assertThatThrownBy(failing::join).hasCauseInstanceOf(StackOverflowError.class);
  }

  @Test
  void closingAnswersTheTasksThatWait() {
    var gate = new CompletableFuture<String>();
    var unused = run(1, gate::join);
    var waiting = run(1, () -> "never");

    pool.close();
    gate.complete("late");

    assertThatThrownBy(waiting::join).hasCauseInstanceOf(SquirrelException.Unavailable.class);
  }

  private CompletableFuture<List<String>> run(long party, Supplier<String> work) {
    return pool.map(party, List.of(work), item -> 0, Supplier::get, result -> 0);
  }
}
