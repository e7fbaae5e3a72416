package dev.squirrelmq.engine.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Tries;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DeliveryBudgetTest {
  private static final int MIB = 1024 * 1024;

  private final DeliveryBudget budget = new DeliveryBudget(32L * MIB);

  private static Pending weighing(int bytes) {
    return Pending.ready(new DeliveryKey(1, 1), Tries.NONE, 0, Pending.NEVER, null, bytes);
  }

  private static int fill(DeliveryBudget.Share share, int bytes) {
    int taken = 0;
    while (share.take(weighing(bytes))) {
      taken++;
    }
    return taken;
  }

  @Test
  void stuckSubscriptionsLeaveRoomForAnotherApp() {
    IntStream.range(0, 100).forEach(stuck -> fill(budget.share(1), 1024));
    assertThat(fill(budget.share(2), 1024)).isGreaterThan(256);
  }

  @Test
  void stuckSubscriptionsLeaveRoomInTheirOwnApp() {
    IntStream.range(0, 50).forEach(stuck -> fill(budget.share(1), MIB));
    assertThat(fill(budget.share(1), 1024)).isPositive();
  }

  @Test
  void aLargeMessageStillGoesBesideSubscriptionsThatAreStuckOnLargeOnes() {
    IntStream.range(0, 7).forEach(stuck -> fill(budget.share(1), MIB));
    assertThat(fill(budget.share(1), MIB)).isEqualTo(1);
  }

  @Test
  void largestBodiesGoOneAtATimeAndNeverExhaustTheHeap() {
    DeliveryBudget.Share share = budget.share(1);
    assertThat(fill(share, 15 * MIB)).isEqualTo(1);
    share.giveBack(weighing(15 * MIB));
    assertThat(LongStream.range(1, 100).map(app -> fill(budget.share(app), 15 * MIB)).sum())
        .isEqualTo(3);
  }
}
