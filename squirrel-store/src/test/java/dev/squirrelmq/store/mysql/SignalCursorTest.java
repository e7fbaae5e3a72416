package dev.squirrelmq.store.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SignalCursorTest {
  private static final long MINUTE = Duration.ofMinutes(1).toNanos();

  private final SignalCursor cursor = new SignalCursor(6, 0);

  @Test
  void aRowThatCommitsLateIsStillReadAndNoRowIsReadTwice() {
    cursor.advance(MINUTE);
    assertThat(cursor.add(8)).isTrue();
    assertThat(cursor.advance(MINUTE + 1)).isFalse();
    assertThat(cursor.position()).isEqualTo(6);

    assertThat(cursor.add(7)).isTrue();
    assertThat(cursor.add(8)).isFalse();
    assertThat(cursor.advance(MINUTE + 2)).isFalse();
    assertThat(cursor.position()).isEqualTo(8);
  }

  @Test
  void aRowThatNeverCommitsIsReportedOnceAsAGap() {
    cursor.add(8);

    assertThat(cursor.advance(MINUTE)).isTrue();
    assertThat(cursor.position()).isEqualTo(8);
    assertThat(cursor.advance(2 * MINUTE)).isFalse();
  }
}
