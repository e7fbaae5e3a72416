package dev.squirrelmq.server.cli;

import dev.squirrelmq.Resource;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One app, subscription or source as a file wants it.
 *
 * @param app where it lives; null for an app, and for what is in the caller's own app
 * @param places where each field stands, by its path
 */
record Declaration<S, R extends Resource<S>>(
    Kind<S, R> kind,
    @Nullable String app,
    String name,
    S settings,
    Located start,
    Map<String, Located> places) {

  static <S, R extends Resource<S>> Declaration<S, R> read(
      Kind<S, R> kind,
      @Nullable String app,
      String name,
      Located start,
      Map<String, Located> fields) {
    Map<String, Located> places = new LinkedHashMap<>();
    Map<String, @Nullable Object> plain = new LinkedHashMap<>();
    fields.forEach((field, value) -> plain.put(field, value.plain(field, 0, places)));
    try {
      Rules.name("the name", name);
      return new Declaration<>(kind, app, name, kind.read(plain), start, places);
    } catch (SquirrelException e) {
      throw blame(e, start, places).failure(kind.noun() + " " + name + ": " + e.detail());
    }
  }

  String title() {
    return kind.noun() + " " + (app == null ? "" : app + "/") + name;
  }

  /** A refusal of this declaration, at the line of the field that it names. */
  CommandFailure failure(SquirrelException e) {
    return new CommandFailure(
        ExitCode.of(e), blame(e, start, places).place() + ": " + title() + ": " + e.detail());
  }

  /** A refusal names its field before any other; of {@code retry} and its parts, the part. */
  private static Located blame(SquirrelException e, Located start, Map<String, Located> places) {
    Matcher word = Pattern.compile("[\\w.\\[\\]-]+").matcher(e.detail());
    return word.results()
        .map(found -> places.get(found.group()))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(start);
  }
}
