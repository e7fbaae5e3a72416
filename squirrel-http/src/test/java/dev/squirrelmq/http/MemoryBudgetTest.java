package dev.squirrelmq.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Futures;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Caller;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final Caller GREEDY = Caller.admin("a");
  private static final Caller OTHER = Caller.admin("b");
  private static final Caller THIRD = Caller.admin("c");

  private final MemoryBudget budget = new MemoryBudget(100, 50);

  @Test
  void aCallerPastItsShareIsThrottledAndLeavesRoomForOthers() {
    assertThat(budget.tryTake(GREEDY, 50)).isTrue();
    assertThat(budget.tryTake(GREEDY, 1)).isFalse();
    assertThat(budget.refusal(GREEDY, 1).status()).isEqualTo(429);

    assertThat(budget.tryTake(OTHER, 50)).isTrue();
    assertThat(budget.tryTake(THIRD, 1)).isFalse();
    assertThat(budget.refusal(THIRD, 1).status()).isEqualTo(503);
  }

  @Test
  void aRequestLargerThanTheWholeBudgetPassesAlone() {
    assertThat(budget.tryTake(GREEDY, 500)).isTrue();
    assertThat(budget.tryTake(OTHER, 1)).isFalse();
    budget.give(GREEDY, 500);
    assertThat(budget.tryTake(OTHER, 1)).isTrue();
  }

  @Test
  void whatIsGivenBackGoesToAWaiter() {
    budget.tryTake(GREEDY, 50);
    CompletableFuture<?> waiter = budget.take(GREEDY, 40);
    budget.give(GREEDY, 50);

    assertThat(waiter).isCompleted();
    assertThat(budget.tryTake(GREEDY, 11)).isFalse();
  }

  @Test
  void aWaitEndsInARefusalThatHoldsNothing() {
    budget.tryTake(GREEDY, 50);
    assertThatThrownBy(() -> Futures.await(budget.take(GREEDY, 40)))
        .isInstanceOf(SquirrelException.Throttled.class);

    budget.give(GREEDY, 50);
    assertThat(budget.tryTake(OTHER, 100)).isTrue();
  }
}
