package dev.squirrelmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "500ms,PT0.5S",
    "10s,PT10S",
    "30m,PT30M",
    "2h,PT2H",
    "7d,P7D",
    "1h30m,PT1H30M",
    "1m500ms,PT60.5S",
    "PT30M,PT30M",
    "10S,PT10S",
    "0s,PT0S"
  })
  void readsTheShortFormAndIso8601(String text, Duration expected) {
    assertThat(Durations.parse("delay", text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "30",
        "0",
        "1.5s",
        "-1s",
        "PT-1S",
        "1m1h",
        "1 s",
        "5w",
        "99999999999999999999d",
        "9223372036854775807d"
      })
  void refusesAnythingElseInTheNameOfTheField(String text) {
    assertThatThrownBy(() -> Durations.parse("delay", text))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageStartingWith("delay \"" + text + "\"");
  }

  @Property(seed = "1")
  void readsBackWhatItWrites(
      @ForAll @LongRange(min = 0, max = Long.MAX_VALUE) long amount, @ForAll boolean inNanos) {
    Duration duration = inNanos ? Duration.ofNanos(amount) : Duration.ofMillis(amount);
    assertThat(Durations.parse("delay", Durations.format(duration))).isEqualTo(duration);
  }

  @Property(seed = "2", tries = 5000)
  void anyTextIsADurationOrARefusal(@ForAll("almostDurations") String text) {
    try {
      assertThat(Durations.parse("delay", text).isNegative()).isFalse();
    } catch (SquirrelException.Invalid e) {
      assertThat(e.detail()).startsWith("delay ");
    }
  }

  @Provide
  Arbitrary<String> almostDurations() {
    return Arbitraries.of(
            "1", "0", "9999999999", "d", "h", "m", "s", "ms", "P", "T", "-", ".", " ", "\0")
        .list()
        .ofMaxSize(7)
        .map(parts -> String.join("", parts));
  }
}
