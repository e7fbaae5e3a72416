package dev.squirrelmq.cel;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An upper bound of the work of compiling a regular expression. RE2/J checks no limit before it
 * compiles, so {@code ((a{1000}){1000}){1000}} would fill the heap.
 */
final class RegexSize {
  private static final int LARGEST = 2000;

  /** A count such as {@code {4}} or {@code {1,3}}, and what makes it repeat more than one item. */
  private static final Pattern REPETITION = Pattern.compile("(\\)|\\\\E)?\\{(?:\\d+,)?(\\d+),?}");

  private static final Pattern IGNORE_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");
  private static final Pattern HEX_ESCAPE = Pattern.compile("\\\\x\\{0*(\\p{XDigit}{1,6})}");

  // RE2/J never finishes looking for the other cases of these old Cyrillic letters.
  private static final int FIRST_ENDLESS = 0x1C80;
  private static final int LAST_ENDLESS = 0x1C88;

  private static final int FOLDED_PER_UNIT = 32;

  private RegexSize() {}

  static long of(String regex) {
    requireSmall(regex.length());
    double size = regex.length();
    double factor = 1;
    Matcher repetition = REPETITION.matcher(regex);
    while (repetition.find()) {
      double count = Math.max(1, Double.parseDouble(repetition.group(2)));
      if (repetition.group(1) == null) {
        size += count;
      } else {
        factor *= count;
      }
    }
    int folded = IGNORE_CASE.matcher(regex).find() ? foldedCharacters(regex) : 0;
    return requireSmall(size * factor + (double) folded / FOLDED_PER_UNIT);
  }

  /** To ignore case, RE2/J visits each character of each range. */
  private static int foldedCharacters(String regex) {
    int[] text = withoutHexEscapes(regex).codePoints().toArray();
    boolean mayBeInClass = false;
    int folded = 0;
    for (int at = 0; at < text.length; at++) {
      mayBeInClass |= text[at] == '[';
      int dash = at > 0 && text[at - 1] == '\\' ? at - 2 : at - 1;
      int first = mayBeInClass && dash > 0 && text[dash] == '-' ? text[dash - 1] : text[at];
      if (first <= LAST_ENDLESS && text[at] >= FIRST_ENDLESS) {
        throw new CostMeter.Stop(
            "a regular expression with (?i) must not name U+1C80 to U+1C88, also not in a range");
      }
      folded += Math.max(0, text[at] - first);
    }
    return folded;
  }

  private static String withoutHexEscapes(String regex) {
    return HEX_ESCAPE
        .matcher(regex)
        .replaceAll(
            escape -> {
              int code = Math.min(Character.MAX_CODE_POINT, Integer.parseInt(escape.group(1), 16));
              return Matcher.quoteReplacement(Character.toString(code));
            });
  }

  private static long requireSmall(double size) {
    if (size > LARGEST) {
      throw new CostMeter.Stop("a regular expression is too long, or repeats too much");
    }
    return (long) size;
  }
}
