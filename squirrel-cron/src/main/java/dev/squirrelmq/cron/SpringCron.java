package dev.squirrelmq.cron;

import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.spi.cron.CronLanguage;
import dev.squirrelmq.engine.spi.cron.Timetable;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.springframework.scheduling.support.CronExpression;

/** Spring's cron expressions, and the same without the seconds. Spring loads on the first parse. */
public final class SpringCron implements CronLanguage {
  private static final LocalDateTime ANY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  @Override
  public Timetable parse(String cron, String zone) {
    return new ZonedTimetable(expression(cron), zone(zone).getRules());
  }

  private static CronExpression expression(String cron) {
    String[] fields = cron.strip().split("(?U)\\s+", -1);
    if (fields.length != 5 && fields.length != 6 && !fields[0].startsWith("@")) {
      throw Rules.broken(
          "cron",
          cron,
          "cron",
          "must have 5 fields, or 6 with seconds first, but has " + fields.length);
    }
    try {
      CronExpression expression =
          CronExpression.parse((fields.length == 5 ? "0 " : "") + String.join(" ", fields));
      // Spring finds some wrong values only when it looks for a date.
      expression.next(ANY_TIME);
      return expression;
    } catch (IllegalArgumentException | DateTimeException e) {
      String reason = String.valueOf(e.getMessage()).replaceFirst(" in cron expression .*", "");
      throw Rules.broken(
          "cron", cron, "cron", "is not valid: " + reason.replaceAll("\\p{Cc}", " "));
    }
  }

  private static ZoneId zone(String zone) {
    try {
      return ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw Rules.broken(
          "zone", zone, "zone", "must be a time zone such as Asia/Shanghai, UTC or +08:00");
    }
  }
}
