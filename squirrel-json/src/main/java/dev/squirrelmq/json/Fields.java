package dev.squirrelmq.json;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scanned JSON object, with the path that errors name its fields by. */
final class Fields {
  private final String path;
  private final Map<?, ?> values;

  Fields(String path, Object value) {
    if (!(value instanceof Map<?, ?> object)) {
      throw wrongKind(path, value, "an object");
    }
    this.path = path;
    this.values = object;
  }

  /** Null for a field that is absent or null. */
  @Nullable Object get(String name) {
    Object value = values.get(name);
    return value == Scanner.NULL ? null : value;
  }

  List<String> names() {
    return values.keySet().stream().map(Object::toString).toList();
  }

  String path(String name) {
    return path.isEmpty() ? name : path + "." + name;
  }

  void refuseUnknown(Collection<String> known, Collection<String> ignored) {
    for (Object name : values.keySet()) {
      if (!known.contains(name) && !ignored.contains(name)) {
        throw new SquirrelException.Invalid(
            400,
            "unknown-field",
            "unknown field "
                + Rules.quote(path(name.toString()))
                + (known.isEmpty() ? "; none is taken" : "; known: " + String.join(", ", known)));
      }
    }
  }

  static SquirrelException wrongKind(String path, Object value, String wanted) {
    String found;
    if (value instanceof String text) {
      found = "the string " + Rules.quote(text);
    } else if (value instanceof Map) {
      found = "an object";
    } else if (value instanceof List) {
      found = "an array";
    } else {
      found = value == Scanner.NULL ? "null" : value.toString();
    }
    return new SquirrelException.Invalid(
        (path.isEmpty() ? "the JSON value" : path) + " must be " + wanted + ", not " + found);
  }
}
