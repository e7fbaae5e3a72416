package dev.squirrelmq.server;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares the names of settings as Spring Boot does, and spots typos. */
final class SettingNames {
  /** Ends a key that stands for all keys below it. */
  static final String ANY = ".*";

  private static final Pattern PUNCTUATION = Pattern.compile("[._-]");

  /** A name may be off by one letter in this many, and still count as a typo. */
  private static final int LETTERS_PER_TYPO = 4;

  private SettingNames() {}

  static String plain(String key) {
    return PUNCTUATION.matcher(key).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /**
   * The part of a key that the star of a known key stands for. A flag or a variable has no dots, so
   * its hyphens and underscores are taken for dots.
   */
  static Optional<String> below(String known, String key) {
    String start = PUNCTUATION.matcher(known.substring(0, known.length() - 1)).replaceAll("[._-]");
    Matcher rest = Pattern.compile(start + "(.+)", Pattern.CASE_INSENSITIVE).matcher(key);
    if (!rest.matches()) {
      return Optional.empty();
    }
    String name = rest.group(1);
    return Optional.of(
        name.contains(".")
            ? name
            : PUNCTUATION.matcher(name).replaceAll(".").toLowerCase(Locale.ROOT));
  }

  /** The known key that was probably meant, also if the prefix was left out. */
  static Optional<String> meant(String given, List<String> known) {
    return known.stream()
        .filter(key -> typos(given, key) <= plain(unprefixed(key)).length() / LETTERS_PER_TYPO)
        .min(Comparator.comparingInt(key -> typos(given, key)));
  }

  private static int typos(String given, String key) {
    return Math.min(
        distance(plain(given), plain(key)), distance(plain(given), plain(unprefixed(key))));
  }

  private static String unprefixed(String key) {
    return key.substring(Setting.PREFIX.length());
  }

  /** How many letters must be added, dropped, replaced or swapped with their neighbour. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
