package dev.squirrelmq.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.cron.Timetable;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpringCronTest {
  private final SpringCron cron = new SpringCron();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 2 * * *           | Asia/Shanghai | 2027-01-01T02:00+08:00 2027-01-02T02:00+08:00
          */10 * * * * *      | UTC           | 2027-01-01T00:00:01Z 2027-01-01T00:00:10Z 2027-01-01T00:00:20Z
          0 30 9 ? * mon-FRI  | +08:00        | 2027-01-01T09:30+08:00 2027-01-04T09:30+08:00
          0 18 L * *          | UTC           | 2028-01-31T18:00Z 2028-02-29T18:00Z 2028-03-31T18:00Z
          0 18 LW * *         | UTC           | 2027-01-01T00:00Z 2027-01-29T18:00Z
          0 9 * JAN,JUL FRI#2 | UTC           | 2027-01-01T00:00Z 2027-01-08T09:00Z 2027-07-09T09:00Z
          0 0 13 * FRI        | UTC           | 2027-01-01T00:00Z 2027-08-13T00:00Z
          0 0 * * 0           | UTC           | 2027-01-01T00:00Z 2027-01-03T00:00Z
          0 0 * * 7           | UTC           | 2027-01-01T00:00Z 2027-01-03T00:00Z
          0 0 29 2 *          | UTC           | 2028-02-29T00:00Z 2032-02-29T00:00Z
          @hourly             | Asia/Kolkata  | 2027-01-01T00:00+05:30 2027-01-01T01:00+05:30
          30 2 * * *          | Europe/Berlin | 2027-03-27T02:30+01:00 2027-03-28T03:00+02:00 2027-03-29T02:30+02:00
          30 2 * * *          | Europe/Berlin | 2027-10-30T02:30+02:00 2027-10-31T02:30+02:00 2027-11-01T02:30+01:00
          30 2 * * *          | Europe/Berlin | 2027-10-31T02:10+01:00 2027-11-01T02:30+01:00
          0 1-3 * * *         | Europe/Berlin | 2027-10-31T01:00+02:00 2027-10-31T02:00+02:00 2027-10-31T03:00+01:00
          0 1-3 * * *         | Europe/Berlin | 2027-03-28T01:00+01:00 2027-03-28T03:00+02:00 2027-03-29T01:00+02:00
          0 * * * *           | Europe/Berlin | 2027-10-31T02:00+02:00 2027-10-31T02:00+01:00 2027-10-31T03:00+01:00
          0 0 * * *           | America/Havana | 2027-03-13T00:00-05:00 2027-03-14T01:00-04:00 2027-03-15T00:00-04:00
          """)
  void eachTimeIsFollowedByTheNext(String expression, String zone, String times) {
    List<Long> expected =
        Stream.of(times.split(" ", -1))
            .map(it -> OffsetDateTime.parse(it).toInstant().toEpochMilli())
            .toList();
    Timetable timetable = cron.parse(expression, zone);

    assertThat(LongStream.iterate(expected.get(0), timetable::after).limit(expected.size()))
        .containsExactlyElementsOf(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/New_York", "America/Santiago", "Australia/Lord_Howe"})
  void aFrequentScheduleKeepsItsPaceThroughBothClockChanges(String zone) {
    Timetable timetable = cron.parse("*/15 * * * *", zone);
    Instant from = Instant.parse("2027-01-01T00:00:00Z");
    for (int i = 0; i < 2; i++) {
      ZoneOffsetTransition change = ZoneId.of(zone).getRules().nextTransition(from);
      from = change.getInstant();
      long start = from.minusSeconds(7200).toEpochMilli();

      assertThat(LongStream.iterate(start, timetable::after).limit(20))
          .containsExactlyElementsOf(
              LongStream.range(0, 20).mapToObj(n -> start + n * 900_000).toList());
    }
  }

  @Test
  void anyWhiteSpacePartsTheFields() {
    assertThat(cron.parse(" 0\t2  *\u3000*\u00a0*\n", "UTC").after(0)).isEqualTo(7_200_000);
  }

  @Test
  void aDateThatDoesNotExistNeverComes() {
    assertThat(cron.parse("0 0 30 2 *", "UTC").after(0)).isEqualTo(Timetable.NEVER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " ",
        "-",
        "* * * *",
        "0 0 2 * * ? 2030",
        "60 * * * *",
        "*/0 * * * *",
        "0 0 * * 8L",
        "0 0 * * 1#0",
        "0 0 32W * *",
        "0 0 * FOO *",
        "@often",
        "99999999999 * * * *",
        "0 0 , * *"
      })
  void aWrongExpressionIsRefusedByName(String expression) {
    assertThatThrownBy(() -> cron.parse(expression, "UTC"))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContaining("cron \"" + expression + "\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CST", "Shanghai", "Asia/Beijing"})
  void aWrongZoneIsRefusedWithAnExample(String zone) {
    assertThatThrownBy(() -> cron.parse("@daily", zone))
        .hasMessageContainingAll(zone, "Asia/Shanghai");
  }
}
