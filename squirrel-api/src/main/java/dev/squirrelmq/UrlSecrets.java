package dev.squirrelmq;

import java.util.function.BinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the parts of a URL that may be a credential, as in the URL of a chat's bot. */
final class UrlSecrets {
  private static final Pattern PARTS = Pattern.compile("(?s)([^/?]*//[^/?]*|)([^?]*)(.*)");
  private static final Pattern PARAMETER = Pattern.compile("(?<=[?&])(?:([^=&]*)=)?([^&]*)");
  private static final Pattern SEGMENT = Pattern.compile("[^/]+");
  private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-");
  private static final Pattern LONG_WORD = Pattern.compile("\\p{Alnum}{16,}");

  /** A token in Base64 for URLs, as Telegram's, may have too many dashes for a long word. */
  private static final Pattern LONG_TOKEN = Pattern.compile("[\\w-]{32,}");

  private static final int MOST_CAPITALS_IN_A_NAME = 6;

  private UrlSecrets() {}

  /** Replaces each value in the query, and each segment of the path that looks random. */
  static String map(String field, String url, BinaryOperator<String> replacement) {
    return PARTS
        .matcher(url)
        .replaceFirst(
            parts ->
                Matcher.quoteReplacement(
                    parts.group(1)
                        + mapPath(field, parts.group(2), replacement)
                        + mapQuery(field, parts.group(3), replacement)));
  }

  private static String mapPath(String field, String path, BinaryOperator<String> replacement) {
    return SEGMENT
        .matcher(path)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    looksRandom(found.group())
                        ? replacement.apply(field + ".path", found.group())
                        : found.group()));
  }

  private static String mapQuery(String field, String query, BinaryOperator<String> replacement) {
    return PARAMETER
        .matcher(query)
        .replaceAll(
            found -> {
              String name = found.group(1);
              String value = found.group(2);
              String shown =
                  value.isEmpty()
                      ? value
                      : replacement.apply(field + "." + (name == null ? "query" : name), value);
              return Matcher.quoteReplacement(name == null ? shown : name + "=" + shown);
            });
  }

  private static boolean looksRandom(String segment) {
    return UUID.matcher(segment).find()
        || runs(LONG_WORD, segment).anyMatch(word -> hasDigit(word) || hasManyCapitals(word))
        || runs(LONG_TOKEN, segment).anyMatch(UrlSecrets::hasManyCapitals);
  }

  private static Stream<String> runs(Pattern pattern, String segment) {
    return pattern.matcher(segment).results().map(MatchResult::group);
  }

  private static boolean hasDigit(String text) {
    return text.chars().anyMatch(Character::isDigit);
  }

  private static boolean hasManyCapitals(String text) {
    return text.chars().filter(Character::isUpperCase).count() > MOST_CAPITALS_IN_A_NAME;
  }
}
