package dev.squirrelmq.store.sql;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Maps an enum's constants to the text that is stored: lower case, with hyphens. Renaming a
 * constant therefore needs a migration.
 */
final class EnumColumn<E extends Enum<E>> {
  private final Map<E, String> words;
  private final Map<String, E> constants = new HashMap<>();

  EnumColumn(Class<E> type) {
    words = new EnumMap<>(type);
    for (E constant : type.getEnumConstants()) {
      String word = constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
      words.put(constant, word);
      constants.put(word, constant);
    }
  }

  @Nullable String write(@Nullable E constant) {
    return words.get(constant);
  }

  E read(String word) {
    return requireNonNull(constants.get(word), word);
  }
}
