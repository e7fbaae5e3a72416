package dev.squirrelmq.cli;

import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in {@code ${NAME}} and {@code ${NAME:default}}. {@code $${NAME}} is no variable. */
record Variables(Function<String, @Nullable String> values) {
  private static final Pattern REFERENCE = Pattern.compile("\\$(\\$?)\\{([\\w.-]+)(?::([^}]*))?}");

  /** Text that reads back as it is. */
  static String escape(String text) {
    return REFERENCE.matcher(text).replaceAll("\\$$0");
  }

  static boolean isReference(String text) {
    return REFERENCE.matcher(text).matches();
  }

  /** The origin names the value in an error. */
  String expand(String origin, String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(replacement(origin, found)));
  }

  private String replacement(String origin, MatchResult reference) {
    if (!reference.group(1).isEmpty()) {
      return reference.group().substring(1);
    }
    String value = values.apply(reference.group(2));
    if (value == null && reference.group(3) == null) {
      throw CommandFailure.badInput(
          origin + " needs the environment variable " + reference.group(2));
    }
    return value == null ? reference.group(3) : value;
  }
}
