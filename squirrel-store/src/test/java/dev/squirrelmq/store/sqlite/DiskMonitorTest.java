package dev.squirrelmq.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.SubstituteLogger;

class DiskMonitorTest {
  private static final long MIB = 1024 * 1024;

  private final Queue<SubstituteLoggingEvent> events = new ArrayDeque<>();
  private final DiskMonitor watch =
      new DiskMonitor(
          Path.of("db"),
          new EventRecordingLogger(new SubstituteLogger("disk", events, false), events));

  @Test
  void aFillingDiskIsLoggedBelowAFifthAndEachTimeItsRoomHasHalved() {
    assertThat(logged(10_000, 5000, 2000)).isEmpty();
    assertThat(logged(10_000, 1900, 1500, 950, 600))
        .containsExactly(filling(1900, 128), filling(950, 128));
    assertThat(watch.nearlyFull()).isFalse();
    assertThat(watch.room()).isEqualTo(600 * MIB);

    assertThat(logged(10_000, 5000, 1900)).containsExactly(filling(1900, 128));
  }

  @Test
  void aSmallDiskIsAlsoLoggedBeforePublishesAreRefused() {
    assertThat(logged(100, 60, 49)).containsExactly(filling(49, 25));
    assertThat(watch.nearlyFull()).isFalse();
  }

  @Test
  void aLargeDiskIsNotLoggedWhileTenGibibytesAreLeft() {
    assertThat(logged(1_000_000, 100_000, 10_240, 10_000)).containsExactly(filling(10_000, 128));
  }

  @Test
  void hoveringAtTheReserveIsLoggedOnce() {
    assertThat(logged(10_000, 127, 129, 127, 129, 127))
        .containsExactly(
            "The disk of db is nearly full, with 127 MiB left: publishes are refused until there is room");
    assertThat(watch.nearlyFull()).isTrue();

    assertThat(logged(10_000, 200, 200))
        .containsExactly("The disk of db has room for publishes again");
    assertThat(watch.nearlyFull()).isFalse();
  }

  private List<String> logged(long diskMib, long... roomsMib) {
    events.clear();
    for (long room : roomsMib) {
      watch.measured(room * MIB, diskMib * MIB);
    }
    return events.stream()
        .map(
            event ->
                MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()))
        .toList();
  }

  private static String filling(long room, long reserve) {
    return "The disk of db is filling: %d MiB are left, and below %d MiB publishes are refused"
        .formatted(room, reserve);
  }
}
