package dev.squirrelmq.cron;

import dev.squirrelmq.engine.spi.cron.Timetable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.stream.IntStream;
import org.springframework.scheduling.support.CronExpression;

/**
 * Finds ticks on the wall clock, and then turns them into instants. Spring is not given the zone,
 * because it would skip a time that does not exist and repeat a time that occurs twice.
 */
record ZonedTimetable(CronExpression expression, ZoneRules rules) implements Timetable {
  @Override
  public long after(long time) {
    Instant instant = Instant.ofEpochMilli(time);
    LocalDateTime local = LocalDateTime.ofInstant(instant, rules.getOffset(instant));
    ZoneOffsetTransition overlap = rules.getTransition(local);
    if (overlap == null) {
      return firstOccurrenceAfter(local);
    }
    if (instant.isBefore(overlap.getInstant())) {
      return Math.min(
          firstOccurrenceAfter(local),
          repeatAfter(overlap.getDateTimeAfter().minusNanos(1), overlap));
    }
    return Math.min(
        repeatAfter(local, overlap),
        firstOccurrenceAfter(overlap.getDateTimeBefore().minusNanos(1)));
  }

  /** All times in a gap become one tick, at the gap's end. */
  private long firstOccurrenceAfter(LocalDateTime local) {
    LocalDateTime next = expression.next(local);
    if (next == null) {
      return NEVER;
    }
    ZoneOffsetTransition change = rules.getTransition(next);
    return change != null && change.isGap()
        ? change.getInstant().toEpochMilli()
        : millis(next, rules.getOffset(next));
  }

  /** A schedule that ticks in every hour also ticks in the hour that the clock repeats. */
  private long repeatAfter(LocalDateTime local, ZoneOffsetTransition overlap) {
    LocalDateTime next = expression.next(local);
    return next != null && next.isBefore(overlap.getDateTimeBefore()) && ticksEveryHour(next)
        ? millis(next, overlap.getOffsetAfter())
        : NEVER;
  }

  private boolean ticksEveryHour(LocalDateTime tick) {
    return IntStream.range(0, 24)
        .mapToObj(tick::withHour)
        .allMatch(time -> time.equals(expression.next(time.minusNanos(1))));
  }

  private static long millis(LocalDateTime local, ZoneOffset offset) {
    return local.toInstant(offset).toEpochMilli();
  }
}
