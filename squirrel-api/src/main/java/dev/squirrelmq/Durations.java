package dev.squirrelmq;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 500ms}, {@code 1h30m}, {@code 7d} or {@code PT30M}. */
public final class Durations {
  private static final Pattern SHORT_FORM =
      Pattern.compile(
          "(?:(\\d+)d)?(?:(\\d+)h)?(?:(\\d+)m)?(?:(\\d+)s)?(?:(\\d+)ms)?",
          Pattern.CASE_INSENSITIVE);
  private static final List<ChronoUnit> UNITS =
      List.of(
          ChronoUnit.DAYS,
          ChronoUnit.HOURS,
          ChronoUnit.MINUTES,
          ChronoUnit.SECONDS,
          ChronoUnit.MILLIS);
  private static final List<String> SYMBOLS = List.of("d", "h", "m", "s", "ms");

  private Durations() {}

  /** Reads a duration, or refuses it in the name of {@code field}. */
  public static Duration parse(String field, String text) {
    Duration duration;
    try {
      Matcher parts = SHORT_FORM.matcher(text);
      duration = !text.isEmpty() && parts.matches() ? sum(parts) : Duration.parse(text);
    } catch (DateTimeParseException e) {
      throw Rules.broken(
          field,
          text,
          "duration",
          "must be a duration with a unit, such as 500ms, 10s, 1h30m, 7d or PT30M");
    } catch (ArithmeticException | NumberFormatException e) {
      throw Rules.broken(field, text, "is too long a duration");
    }
    if (duration.isNegative()) {
      throw Rules.broken(field, text, "must not be negative");
    }
    return duration;
  }

  /** The short form, or ISO 8601 for what that cannot express. */
  public static String format(Duration duration) {
    if (duration.isNegative() || duration.toNanosPart() % 1_000_000 != 0) {
      return duration.toString();
    }
    long[] parts = {
      duration.toDays(),
      duration.toHoursPart(),
      duration.toMinutesPart(),
      duration.toSecondsPart(),
      duration.toMillisPart()
    };
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < parts.length; i++) {
      if (parts[i] != 0) {
        text.append(parts[i]).append(SYMBOLS.get(i));
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  private static Duration sum(Matcher parts) {
    Duration sum = Duration.ZERO;
    for (int i = 0; i < UNITS.size(); i++) {
      String digits = parts.group(i + 1);
      if (digits != null) {
        sum = sum.plus(Long.parseLong(digits), UNITS.get(i));
      }
    }
    return sum;
  }
}
