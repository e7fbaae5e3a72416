package dev.squirrelmq.cli;

import dev.squirrelmq.Durations;
import dev.squirrelmq.json.Scalars;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values as the HTTP API spells them. */
final class DisplayText {
  private DisplayText() {}

  /** A dash stands for what is missing. */
  static String of(@Nullable Object value) {
    if (value == null) {
      return "-";
    }
    if (value instanceof Enum<?> constant) {
      return Scalars.name(constant);
    }
    if (value instanceof Instant instant) {
      return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
    if (value instanceof Duration duration) {
      return Durations.format(duration);
    }
    if (value instanceof List<?> items) {
      return items.isEmpty()
          ? "-"
          : items.stream().map(DisplayText::of).collect(Collectors.joining(", "));
    }
    return value.toString();
  }

  static String count(long count, String one, String several) {
    return count + " " + (count == 1 ? one : several);
  }
}
