package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionLimitsTest {
  private final List<String> granted = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "a/o/h/s, 120, a/o/h/other",
    "a/o/h/#, 150, a/o/other/s",
    "a/o/#/s, 200, a/other/h/s",
    "a/#/h/s, 300, other/o/h/s"
  })
  void eachStepGetsItsShareAndLeavesRoomForItsNeighbours(String path, int share, String neighbour) {
    ConnectionLimits limits = new ConnectionLimits(600);

    IntStream.range(0, 1000).forEach(i -> request(limits, path.replace("#", "" + i)));

    assertThat(limits.free()).isEqualTo(600 - share);
    assertThat(request(limits, neighbour).hadToWait()).isFalse();
  }

  @Test
  void theNodeNeverGivesOutMoreThanItsLimit() {
    ConnectionLimits limits = new ConnectionLimits(600);

    assertThat(IntStream.range(0, 1000).mapToObj(i -> request(limits, i + "/o/h/s")))
        .filteredOn(permit -> !permit.hadToWait())
        .hasSize(600);
  }

  @Test
  void waitingPushesAreServedRoundRobinByAppAndThenBySubscription() {
    ConnectionLimits limits = new ConnectionLimits(1);
    List<String> paths = List.of("first", "a/o/h/x", "a/o/h/x", "a/o/h/y", "b/o/h/z", "b/o/h/z");
    var permits = paths.stream().map(path -> request(limits, path)).toList();

    List.of(0, 1, 4, 3, 5, 2).forEach(holder -> permits.get(holder).release());

    assertThat(granted).containsExactly("a/o/h/x", "b/o/h/z", "a/o/h/y", "b/o/h/z", "a/o/h/x");
    assertThat(limits.free()).isOne();
  }

  @Test
  void onlyAPermitThatStillWaitsCanBeCancelled() {
    ConnectionLimits limits = new ConnectionLimits(1);
    var holder = request(limits, "a");
    var cancelled = request(limits, "b");
    var next = request(limits, "c");

    assertThat(cancelled.cancel()).isTrue();
    holder.release();

    assertThat(granted).containsExactly("c");
    assertThat(next.cancel()).isFalse();
  }

  private ConnectionLimits.Permit request(ConnectionLimits limits, String path) {
    return limits.request(List.of(path.split("/", -1)), () -> granted.add(path));
  }
}
