package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StaggerTest {
  @Test
  void aFewPassAtOnceAndTheRestInStepsUpToABound() {
    Stagger stagger = new Stagger(0);

    List<Long> waits = Stream.generate(() -> stagger.reserve(0)).limit(5000).toList();

    assertThat(waits.subList(0, Stagger.BURST)).containsOnly(0L);
    assertThat(waits.subList(Stagger.BURST, Stagger.BURST + 2))
        .containsExactly(Stagger.STEP_NANOS, 2 * Stagger.STEP_NANOS);
    assertThat(waits).isSorted().last().isEqualTo(Stagger.LONGEST_NANOS);
    assertThat(stagger.reserve(2 * Stagger.LONGEST_NANOS)).isZero();
  }
}
