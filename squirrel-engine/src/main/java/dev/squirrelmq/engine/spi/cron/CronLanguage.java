package dev.squirrelmq.engine.spi.cron;

/** Reads cron expressions. */
public interface CronLanguage {
  /** Throws {@link dev.squirrelmq.SquirrelException.Invalid}, naming the field that is wrong. */
  Timetable parse(String cron, String zone);
}
