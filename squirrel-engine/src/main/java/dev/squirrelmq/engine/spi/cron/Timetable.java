package dev.squirrelmq.engine.spi.cron;

/** The ticks of one cron expression in one time zone, in epoch milliseconds. */
public interface Timetable {
  long NEVER = Long.MAX_VALUE;

  /** The first tick that is later than the time, or {@link #NEVER}. */
  long after(long time);
}
