package dev.squirrelmq.spring.setup;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists in settings, as people type them, also with a Chinese input method. */
public final class CommaLists {
  private static final Pattern COMMA = Pattern.compile("[,，、]");
  private static final Pattern OUTER_SPACE = Pattern.compile("(?U)^\\s+|\\s+$");

  private CommaLists() {}

  /** The distinct items of all these lists, without the spaces around them. */
  public static List<String> split(Stream<String> lists) {
    return lists
        .flatMap(COMMA::splitAsStream)
        .map(item -> OUTER_SPACE.matcher(item).replaceAll(""))
        .filter(item -> !item.isEmpty())
        .distinct()
        .toList();
  }
}
