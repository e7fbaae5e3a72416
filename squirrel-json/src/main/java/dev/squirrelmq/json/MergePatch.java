package dev.squirrelmq.json;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * RFC 7396 on scanned JSON. Nulls are kept for {@link Binder#PATCHED}, which takes them as absent
 * and so can still refuse a misspelt name.
 */
final class MergePatch {
  private MergePatch() {}

  static Object apply(@Nullable Object present, Object patch) {
    if (!(present instanceof Map<?, ?> fields) || !(patch instanceof Map<?, ?> changes)) {
      return patch;
    }
    Map<Object, Object> merged = new LinkedHashMap<>(fields);
    changes.forEach(
        (name, change) ->
            merged.put(
                name,
                name.equals("target")
                    ? target(fields.get(name), change)
                    : apply(fields.get(name), change)));
    return merged;
  }

  /** A target of another type has other fields, so it starts afresh. */
  private static Object target(@Nullable Object present, Object patch) {
    if (present instanceof Map<?, ?> fields
        && patch instanceof Map<?, ?> changes
        && changes.get(Shape.TYPE) instanceof String type
        && !type.equalsIgnoreCase(String.valueOf(fields.get(Shape.TYPE)))) {
      Map<Object, Object> fresh = new LinkedHashMap<>(changes);
      fresh.values().removeIf(value -> value == Scanner.NULL);
      return fresh;
    }
    return apply(present, patch);
  }
}
