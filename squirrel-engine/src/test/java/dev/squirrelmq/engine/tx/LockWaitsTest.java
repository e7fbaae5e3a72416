package dev.squirrelmq.engine.tx;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LockWaitsTest {
  private long now;
  private final LockWaits waits = new LockWaits(() -> now);

  @Test
  void onlyAnAppThatStaysLockedBecomesOverdue() {
    waits.update(Set.of(1L, 2L));
    now += LockWaits.LONGEST.toNanos();
    waits.update(Set.of(1L));
    now++;
    waits.update(Set.of(1L, 2L));

    assertThat(waits.removeOverdue()).containsOnly(1L);
    assertThat(waits.apps()).containsOnly(2L);
  }

  @Test
  void thePauseGrowsWithTheShortestWait() {
    waits.update(Set.of(1L));
    now += Duration.ofSeconds(5).toNanos();
    assertThat(waits.pause()).isEqualTo(Duration.ofMillis(51));

    waits.update(Set.of(1L, 2L));
    assertThat(waits.pause()).isEqualTo(Duration.ofMillis(1));
  }
}
