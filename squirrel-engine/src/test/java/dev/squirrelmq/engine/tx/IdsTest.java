package dev.squirrelmq.engine.tx;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdsTest {
  private static final long NOW = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  @Test
  void idsRiseWhenTheClockStepsBack() {
    Ids ids = new Ids();
    long first = ids.next(NOW, 0);
    assertThat(ids.next(NOW - 3_600_000, 0)).isGreaterThan(first);
  }

  @Test
  void aRestartWithAnEarlierClockStaysAboveWhatIsStored() {
    long stored = new Ids().next(NOW, 0);
    Ids restarted = new Ids();
    restarted.start(0, stored);
    assertThat(restarted.next(NOW - 3_600_000, 0)).isGreaterThan(stored);
  }

  @Test
  void nodesThatTakeTurnsTopEachOtherWithoutRunningAheadOfTheClock() {
    List<Ids> nodes = List.of(new Ids(), new Ids());
    nodes.get(0).start(7, 0);
    nodes.get(1).start(3, 0);
    long last = 0;
    for (int turn = 0; turn < 4000; turn++) {
      long id = nodes.get(turn % 2).next(NOW, last);
      assertThat(id).isGreaterThan(last);
      last = id;
    }
    assertThat(Ids.timeOf(last)).isEqualTo(NOW);
  }

  @Test
  void successiveIdsSpreadOverAHashTable() {
    Ids ids = new Ids();

    assertThat(IntStream.range(0, 64).mapToLong(i -> ids.next(NOW, 0) % 64).distinct()).hasSize(64);
  }

  @Test
  void nodesNeverShareAnIdInTheSameMillisecond() {
    Ids one = new Ids();
    Ids other = new Ids();
    one.start(1, 0);
    other.start(2, 0);
    assertThat(
            IntStream.range(0, 10_000)
                .boxed()
                .flatMap(i -> Stream.of(one.next(NOW, 0), other.next(NOW, 0)))
                .distinct()
                .count())
        .isEqualTo(20_000);
  }
}
