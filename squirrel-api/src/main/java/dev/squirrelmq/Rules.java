package dev.squirrelmq;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The syntax of names, topics and labels. Each check names the field, the value and the rule. */
public final class Rules {
  /** The first word of the topics on which Squirrel publishes its own events. */
  public static final String RESERVED_WORD = "_squirrel";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
  private static final Pattern HEADER_NAME =
      Pattern.compile("[A-Za-z0-9_.-]{1," + Limits.HEADER_NAME_BYTES + "}");
  private static final Pattern TRACEPARENT =
      Pattern.compile("(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");
  private static final Pattern TRACESTATE = Pattern.compile("[!-~][\\t -~]*");
  private static final Pattern PLAIN_HEADER_NAME = Pattern.compile("[A-Za-z0-9-]+");
  private static final int QUOTED_LENGTH = 80;
  private static final int CREDENTIAL_BYTES = 4096;

  private Rules() {}

  /** Checks the name of an app, a key, a subscription or a source. */
  public static void name(String field, String name) {
    if (!NAME.matcher(name).matches()) {
      throw broken(
          field,
          name,
          "name",
          "must be 1 to 100 letters, digits, '.', '_' or '-', starting with a letter or digit");
    }
  }

  public static void topic(String field, String topic) {
    words(field, topic, false);
  }

  /** Whether the first word of a topic or a pattern is {@link #RESERVED_WORD}. */
  public static boolean isReserved(String topic) {
    return topic.equals(RESERVED_WORD) || topic.startsWith(RESERVED_WORD + ".");
  }

  /** Checks a topic that somebody wants to publish to, if there is one. */
  public static void notReserved(String field, @Nullable String topic) {
    if (topic != null && isReserved(topic)) {
      throw broken(
          field,
          topic,
          "reserved",
          "must not begin with _squirrel, which is kept for Squirrel's own events");
    }
  }

  public static void pattern(String field, String pattern) {
    words(field, pattern, true);
  }

  /** Checks a tenant, an order key, an idempotency key or a content type, if there is one. */
  public static void label(String field, @Nullable String label) {
    if (label == null) {
      return;
    }
    length(field, label, Limits.LABEL_BYTES);
    for (int i = 0; i < label.length(); i++) {
      if (Character.isISOControl(label.charAt(i))) {
        throw broken(field, label, "control-character", "must hold no control characters");
      }
    }
  }

  /** Text to search for. It may be personal data, so no refusal quotes it. */
  static void searchText(String field, @Nullable String text) {
    if (text != null && (text.isBlank() || utf8Length(field, text) > Limits.SEARCH_TEXT_BYTES)) {
      throw new SquirrelException.Invalid(
          field
              + " must have 1 to "
              + Limits.SEARCH_TEXT_BYTES
              + " UTF-8 bytes, and more than white space");
    }
  }

  public static void duration(
      String field, @Nullable Duration value, Duration least, Duration most) {
    if (value != null && (value.compareTo(least) < 0 || value.compareTo(most) > 0)) {
      throw outOfRange(
          field, Durations.format(value), Durations.format(least), Durations.format(most));
    }
  }

  public static void range(String field, @Nullable Number value, long least, long most) {
    if (value != null && !(value.doubleValue() >= least && value.doubleValue() <= most)) {
      throw outOfRange(field, value.toString(), Long.toString(least), Long.toString(most));
    }
  }

  /** Checks a schedule's {@code data} or {@code body}, if it has one. */
  public static void scheduleBody(String field, @Nullable String text) {
    int bytes = text == null ? 0 : utf8Length(field, text);
    if (bytes > Limits.SCHEDULE_BODY_BYTES) {
      throw new SquirrelException.Invalid(
          field
              + " has "
              + bytes
              + " bytes; at most "
              + Limits.SCHEDULE_BODY_BYTES
              + " are allowed");
    }
  }

  /** Whether an HTTP header of this name gets through nginx and its like with default settings. */
  public static boolean passesProxies(String headerName) {
    return PLAIN_HEADER_NAME.matcher(headerName).matches();
  }

  /** Whether a W3C trace state can stand in an HTTP header as it is. */
  public static boolean isTracestate(String value) {
    return TRACESTATE.matcher(value).matches();
  }

  /** The refusal of a value that breaks a rule. */
  public static SquirrelException.Invalid broken(String field, String value, String rule) {
    return broken(field, value, null, rule);
  }

  /** The same, with the rule's {@link Violation#rule stable name}. */
  public static SquirrelException.Invalid broken(
      String field, String value, @Nullable String ruleName, String rule) {
    return new SquirrelException.Invalid(field + " " + quote(value) + " " + rule)
        .because(Violation.of(field, ruleName, value));
  }

  /** The refusal of a value that is not quoted, since it is long or may hold a secret. */
  public static SquirrelException.Invalid refused(
      String field, @Nullable String ruleName, String rule) {
    return new SquirrelException.Invalid(field + " " + rule)
        .because(new Violation(field, ruleName, Map.of()));
  }

  private static SquirrelException outOfRange(
      String field, String value, String least, String most) {
    return broken(field, value, "must be from " + least + " to " + most)
        .because(new Violation(field, "range", Map.of("least", least, "most", most)));
  }

  private static Violation atMost(String field, String ruleName, int most) {
    return new Violation(field, ruleName, Map.of("most", Integer.toString(most)));
  }

  /** A user's text, shortened and without control characters, for an error or a log. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints()
        .limit(QUOTED_LENGTH)
        .forEach(
            point -> {
              if (Character.isISOControl(point)
                  || Character.getType(point) == Character.SURROGATE) {
                quoted.append(String.format("\\u%04x", point));
              } else {
                quoted.appendCodePoint(point);
              }
            });
    return quoted
        .append(text.codePointCount(0, text.length()) > QUOTED_LENGTH ? "...\"" : "\"")
        .toString();
  }

  static void expression(String field, @Nullable String source) {
    if (source == null) {
      return;
    }
    int length = source.codePointCount(0, source.length());
    if (length == 0 || length > Limits.EXPRESSION_LENGTH) {
      throw broken(
          field,
          source,
          "has " + length + " characters; an expression has 1 to " + Limits.EXPRESSION_LENGTH);
    }
  }

  static void rate(@Nullable Double perSecond) {
    if (perSecond != null && !(perSecond >= 0.001 && perSecond <= 1e9)) {
      throw outOfRange("ratePerSecond", perSecond.toString(), "0.001", "1000000000");
    }
  }

  /** Checks a list's size and each item, and returns a copy that cannot change. */
  static List<String> list(
      String field, List<String> items, int most, BiConsumer<String, String> check) {
    if (items.size() > most) {
      throw new SquirrelException.Invalid(
              field + " has " + items.size() + " items; at most " + most + " are allowed")
          .because(atMost(field, "too-many", most));
    }
    for (int i = 0; i < items.size(); i++) {
      String place = field + "[" + i + "]";
      check.accept(place, required(place, items.get(i)));
    }
    return List.copyOf(items);
  }

  static <T> T required(String field, @Nullable T value) {
    if (value == null) {
      throw refused(field, "required", "is required");
    }
    return value;
  }

  static Map<String, String> headers(String field, @Nullable Map<String, String> headers) {
    if (headers == null || headers.isEmpty()) {
      return Map.of();
    }
    if (headers.size() > Limits.HEADERS) {
      throw new SquirrelException.Invalid(
          field
              + " has "
              + headers.size()
              + " entries; at most "
              + Limits.HEADERS
              + " are allowed");
    }
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    long bytes = 0;
    for (Map.Entry<String, String> header : headers.entrySet()) {
      String name = header.getKey();
      if (!HEADER_NAME.matcher(name).matches()) {
        throw broken(
            field + " name",
            name,
            "header-name",
            "must be 1 to 255 letters, digits, '_', '.' or '-'");
      }
      if (!seen.add(name)) {
        throw broken(
            field + " name", name, "repeated", "is given twice (letter case does not count)");
      }
      String place = field + "." + name;
      String value = required(place, header.getValue());
      if (value.indexOf('\0') >= 0) {
        throw new SquirrelException.Invalid(place + " must hold no NUL");
      }
      bytes += name.length() + utf8Length(place, value);
    }
    if (bytes > Limits.HEADER_BYTES) {
      throw new SquirrelException.Invalid(
          field + " take " + bytes + " bytes; at most " + Limits.HEADER_BYTES + " are allowed");
    }
    return Collections.unmodifiableMap(new LinkedHashMap<>(headers));
  }

  static boolean isTraceparent(@Nullable String value) {
    return value != null && TRACEPARENT.matcher(value).matches();
  }

  static void length(String field, String value, int most) {
    int bytes = utf8Length(field, value);
    if (bytes == 0 || bytes > most) {
      throw broken(
              field, value, "has " + bytes + " bytes; it must have 1 to " + most + " UTF-8 bytes")
          .because(atMost(field, "length", most));
    }
  }

  /** Checks one line of text that may be a secret, so no refusal quotes it. */
  static void credential(String field, @Nullable String value) {
    String text = required(field, value);
    secretLength(field, text, CREDENTIAL_BYTES);
    if (text.chars().anyMatch(Character::isISOControl)) {
      throw new SquirrelException.Invalid(
          field + " must hold no line break or other control character");
    }
  }

  static void secretLength(String field, String value, int most) {
    int bytes = utf8Length(field, value);
    if (bytes == 0 || bytes > most) {
      throw new SquirrelException.Invalid(
              field + " has " + bytes + " bytes; it must have 1 to " + most + " UTF-8 bytes")
          .because(atMost(field, "length", most));
    }
  }

  private static void words(String field, String text, boolean wildcards) {
    length(field, text, Limits.TOPIC_BYTES);
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      char c = i == text.length() ? '.' : text.charAt(i);
      if (c == '.') {
        if (i == start) {
          throw broken(field, text, "empty-word", "must be non-empty words joined by dots");
        }
        start = i + 1;
      } else if (c == '*' || c == '#') {
        if (!wildcards) {
          throw broken(
              field,
              text,
              "wildcard-in-topic",
              "must hold no '*' or '#': wildcards belong in patterns");
        }
        if (i != start || (i + 1 < text.length() && text.charAt(i + 1) != '.')) {
          throw broken(field, text, "wildcard-in-word", "may use '*' and '#' only as whole words");
        }
      } else if (c == '/' || Character.isISOControl(c) || Character.isSpaceChar(c)) {
        throw broken(
            field, text, "white-space", "must hold no white space, control characters or '/'");
      }
    }
  }

  /** Refuses half a surrogate pair, which UTF-8 would turn into a question mark. */
  private static int utf8Length(String field, String text) {
    int bytes = 0;
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        throw new SquirrelException.Invalid(
            field + " holds half a surrogate pair, which is not text");
      }
      bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
      i += Character.charCount(point);
    }
    return bytes;
  }
}
