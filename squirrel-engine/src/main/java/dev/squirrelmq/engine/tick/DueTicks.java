package dev.squirrelmq.engine.tick;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Source;
import dev.squirrelmq.engine.spi.cron.Timetable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What a schedule that is due has to publish.
 *
 * @param times the ticks to publish, the oldest first
 * @param last the latest tick that is due, whether it is published or skipped
 * @param next the tick after that
 */
record DueTicks(List<Long> times, long last, long next) {
  /**
   * Chooses among the ticks from {@code first} until {@code now}.
   *
   * @param missed {@code ALL} if there was no outage
   */
  static DueTicks between(Timetable timetable, long first, long now, Source.Missed missed) {
    int most = missed == Source.Missed.ALL ? Limits.MISSED_TICKS : 1;
    List<Long> times = latest(timetable, first, now, most);
    long last = times.get(times.size() - 1);
    return new DueTicks(
        missed == Source.Missed.NONE ? List.of() : times, last, timetable.after(last));
  }

  private static List<Long> latest(Timetable timetable, long first, long now, int most) {
    List<Long> times = new ArrayList<>();
    for (long tick = first; tick <= now && times.size() <= most; tick = timetable.after(tick)) {
      times.add(tick);
    }
    if (times.size() <= most) {
      return times;
    }
    // A long outage may have millions of ticks, so they are not walked through.
    times.clear();
    for (long end = now; times.size() < most; end = times.get(times.size() - 1) - 1) {
      times.add(lastTick(timetable, first, end));
    }
    Collections.reverse(times);
    return times;
  }

  /** The last tick after {@code start} and up to {@code end}, by bisection. There must be one. */
  private static long lastTick(Timetable timetable, long start, long end) {
    long low = timetable.after(start);
    long high = end;
    while (timetable.after(low) <= end) {
      long middle = low + (high - low) / 2;
      long tick = timetable.after(middle);
      if (tick <= end) {
        low = tick;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
