package dev.squirrelmq.cli;

import dev.squirrelmq.Resource;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One app, key, subscription or source as a file wants it.
 *
 * @param app where it lives; null for an app, and for what is in the caller's own app
 * @param places where each field stands, by its path
 */
record ResourceDeclaration<S, R extends Resource<S>>(
    ResourceKind<S, R> kind,
    @Nullable String app,
    String name,
    S settings,
    YamlValue start,
    Map<String, YamlValue> places) {

  static <S, R extends Resource<S>> ResourceDeclaration<S, R> read(
      ResourceKind<S, R> kind,
      @Nullable String app,
      String name,
      YamlValue start,
      Map<String, YamlValue> fields) {
    Map<String, YamlValue> places = new LinkedHashMap<>();
    Map<String, @Nullable Object> plain = new LinkedHashMap<>();
    fields.forEach((field, value) -> plain.put(field, value.plain(field, 0, places)));
    try {
      Rules.name("the name", name);
      return new ResourceDeclaration<>(kind, app, name, kind.read(plain), start, places);
    } catch (SquirrelException e) {
      throw blame(e, start, places).failure(kind.noun() + " " + name + ": " + e.detail());
    }
  }

  String title() {
    return kind.noun() + " " + (app == null ? "" : app + "/") + name;
  }

  /** Calls the node, and reports a refusal at the line of the field that it names. */
  <T> T blaming(Supplier<T> call) {
    try {
      return call.get();
    } catch (SquirrelException e) {
      throw new CommandFailure(
          ExitCode.of(e), blame(e, start, places).place() + ": " + title() + ": " + e.detail());
    }
  }

  /**
   * Finds the field that a refusal is about: the first field that it names. A path such as {@code
   * retry.maxDelay} counts as one name.
   */
  private static YamlValue blame(
      SquirrelException e, YamlValue start, Map<String, YamlValue> places) {
    Matcher word = Pattern.compile("[\\w.\\[\\]-]+").matcher(e.detail());
    return word.results()
        .map(found -> places.get(found.group()))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(start);
  }
}
