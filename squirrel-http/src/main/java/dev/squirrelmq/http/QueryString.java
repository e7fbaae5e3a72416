package dev.squirrelmq.http;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Scalars;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query string. A misspelt filter is refused, since ignoring it would select too much. */
final class QueryString {
  static final String LIMIT = "limit";
  static final String CURSOR = "cursor";

  private static final QueryString NONE = new QueryString(Map.of());

  /** The plus of an offset arrives as a space unless it was encoded. */
  private static final Pattern LOST_PLUS = Pattern.compile("(:\\d\\d(?:[.,]\\d+)? ?) (?=\\d\\d)");

  private final Map<String, String> values;

  private QueryString(Map<String, String> values) {
    this.values = values;
  }

  static QueryString parse(@Nullable String raw, List<String> names) {
    if (raw == null) {
      return NONE;
    }
    Map<String, String> values = new HashMap<>();
    for (String pair : raw.replace('+', ' ').split("&", -1)) {
      if (pair.isEmpty()) {
        continue;
      }
      String[] sides = pair.split("=", 2);
      String name = WireText.decode("the query parameter", sides[0]);
      if (!names.contains(name)) {
        throw new SquirrelException.Invalid(
            400,
            "unknown-parameter",
            "unknown query parameter "
                + Rules.quote(name)
                + (names.isEmpty() ? "; none is taken" : "; known: " + String.join(", ", names)));
      }
      if (values.put(name, sides.length == 1 ? "" : WireText.decode(name, sides[1])) != null) {
        throw Rules.broken("the query parameter", name, "is given twice");
      }
    }
    return new QueryString(values);
  }

  static boolean truth(String field, String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw Rules.broken(field, text, "must be true or false");
    }
    return Boolean.parseBoolean(text);
  }

  @Nullable String text(String parameter) {
    return values.get(parameter);
  }

  boolean flag(String parameter) {
    return truth(parameter, values.getOrDefault(parameter, "false"));
  }

  <E> @Nullable E constant(String parameter, Class<E> type) {
    String text = text(parameter);
    return text == null ? null : Scalars.constant(parameter, text, type);
  }

  @Nullable Instant instant(String parameter) {
    String text = text(parameter);
    return text == null
        ? null
        : Scalars.instant(parameter, LOST_PLUS.matcher(text).replaceFirst("$1+"));
  }

  /** Whether a parameter is given, which can have only this one word as its value. */
  boolean says(String name, String word) {
    String given = text(name);
    if (given != null && !given.equalsIgnoreCase(word)) {
      throw Rules.broken(name, given, "must be " + word + ", or be left out");
    }
    return given != null;
  }

  Paging paging() {
    String limit = text(LIMIT);
    String cursor = text(CURSOR);
    if (limit != null && !limit.matches("-?\\d{1,9}")) {
      throw Rules.broken("limit", limit, "must be a whole number from 1 to " + Limits.PAGE);
    }
    return new Paging(
        limit == null ? Paging.FIRST.limit() : Integer.parseInt(limit),
        cursor == null || cursor.isEmpty() ? null : cursor);
  }
}
