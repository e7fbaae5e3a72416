package dev.squirrelmq.json;

import java.util.LinkedHashMap;
import java.util.Map;

/** Lists the fields of a settings record by their paths, such as {@code retry.maxAttempts}. */
public final class SettingsFields {
  /** A schedule's data is a user's own JSON, and so one value. */
  private static final String DATA = "data";

  private SettingsFields() {}

  /** Each value is a string, number, boolean, list or map. Null fields are left out. */
  public static Map<String, Object> of(Object settings) {
    Map<String, Object> fields = new LinkedHashMap<>();
    collect("", (Map<?, ?>) Json.readReply(Json.write(settings), Object.class), fields);
    return fields;
  }

  private static void collect(String prefix, Map<?, ?> object, Map<String, Object> fields) {
    object.forEach(
        (name, value) -> {
          String path = prefix + name;
          if (value instanceof Map<?, ?> nested && !path.equals(DATA)) {
            collect(path + ".", nested, fields);
          } else if (value != null) {
            fields.put(path, value);
          }
        });
  }
}
