package dev.squirrelmq.json;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Rules;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Instants and enum values as text, in JSON, HTTP headers and query strings alike. */
public final class Scalars {
  /** RFC 3339, and the forms of ISO 8601 that date, Java's formatters and databases write. */
  private static final Pattern INSTANT =
      Pattern.compile(
          "(?<date>\\d{4}-\\d\\d-\\d\\d)[T ](?<time>\\d\\d:\\d\\d)"
              + "(?::(?<seconds>\\d\\d)(?:[.,](?<fraction>\\d{1,9})\\d*)?)?"
              + " ?(?:Z|(?<hours>[+-]\\d\\d)(?::?(?<minutes>\\d\\d))?)(?:\\[[\\w/:+-]+])?",
          Pattern.CASE_INSENSITIVE);

  /** The messages of a batch share their instants, which are slow to convert, so one is cached. */
  private static volatile Converted lastRead = Converted.EPOCH;

  private static volatile Converted lastWritten = Converted.EPOCH;

  private Scalars() {}

  static String text(Instant instant) {
    Converted last = lastWritten;
    if (!last.instant().equals(instant)) {
      last = new Converted(instant.toString(), instant);
      lastWritten = last;
    }
    return last.text();
  }

  /** Reads a date and time with an offset, or throws a refusal that names {@code field}. */
  public static Instant instant(String field, String text) {
    Converted last = lastRead;
    if (!last.text().equals(text)) {
      last = new Converted(text, parse(field, text));
      lastRead = last;
    }
    return last.instant();
  }

  /** The same time and offset, spelt as RFC 3339 demands. */
  static String rfc3339(String field, String text) {
    Matcher parts = INSTANT.matcher(text);
    if (!parts.matches()) {
      throw Rules.broken(
          field,
          text,
          "instant",
          "must be an RFC 3339 instant with an offset, such as 2030-01-31T09:00:00Z");
    }
    String seconds = requireNonNullElse(parts.group("seconds"), "00");
    String fraction = parts.group("fraction") == null ? "" : "." + parts.group("fraction");
    String offset =
        parts.group("hours") == null
            ? "Z"
            : parts.group("hours") + ":" + requireNonNullElse(parts.group("minutes"), "00");
    return parts.group("date") + "T" + parts.group("time") + ":" + seconds + fraction + offset;
  }

  private static Instant parse(String field, String text) {
    try {
      return Instant.parse(rfc3339(field, text));
    } catch (DateTimeParseException e) {
      throw Rules.broken(field, text, "is no date and time that exists");
    }
  }

  /** Reads an enum value in any letter case, or throws a refusal that names {@code field}. */
  public static <E> E constant(String field, String text, Class<E> type) {
    StringJoiner known = new StringJoiner(", ");
    for (E constant : type.getEnumConstants()) {
      String name = name((Enum<?>) constant);
      if (name.equalsIgnoreCase(text)) {
        return constant;
      }
      known.add(name);
    }
    throw Rules.broken(field, text, "must be one of: " + known);
  }

  /** An enum value in lower case with hyphens, such as {@code handed-off}. */
  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private record Converted(String text, Instant instant) {
    static final Converted EPOCH = new Converted(Instant.EPOCH.toString(), Instant.EPOCH);
  }
}
