package dev.squirrelmq.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Iterator;

/**
 * JSON merge patch (RFC 7396). A field that is set to null stays in the result, where null means
 * absent, so that a misspelt name is still refused.
 */
final class MergePatch {
  private MergePatch() {}

  /** Changes {@code present}, and returns the result. */
  static JsonNode apply(JsonNode present, JsonNode patch) {
    return mergeOrReplace(ApiMapper.TARGET_TYPE, present, patch);
  }

  private static JsonNode merge(JsonNode present, JsonNode patch) {
    if (!(patch instanceof ObjectNode changes)) {
      return patch;
    }
    ObjectNode merged = present instanceof ObjectNode fields ? fields : changes.objectNode();
    changes
        .fieldNames()
        .forEachRemaining(
            name -> merged.set(name, field(name, merged.path(name), patch.get(name))));
    return merged;
  }

  private static JsonNode field(String name, JsonNode present, JsonNode patch) {
    return switch (name) {
      case "target", "auth" -> mergeOrReplace(ApiMapper.TARGET_TYPE, present, patch);
      case "verify" -> mergeOrReplace("scheme", present, patch);
      case "data" -> mergeData(present, patch);
      // Users choose the names of headers, so none can be misspelt.
      case "headers" -> withoutNulls(merge(present, patch));
      default -> merge(present, patch);
    };
  }

  /** A value of another type has other fields, so none of the old fields is kept. */
  private static JsonNode mergeOrReplace(String typeField, JsonNode present, JsonNode patch) {
    String type = patch.path(typeField).textValue();
    String before = present.path(typeField).textValue();
    return type != null && before != null && !type.equalsIgnoreCase(before)
        ? withoutNulls(merge(((ObjectNode) patch).objectNode(), patch))
        : merge(present, patch);
  }

  /** In a schedule's data no name is special, and a null removes its field. */
  private static JsonNode mergeData(JsonNode present, JsonNode patch) {
    if (!(patch instanceof ObjectNode changes)) {
      return patch;
    }
    ObjectNode merged = present instanceof ObjectNode fields ? fields : changes.objectNode();
    for (Iterator<String> names = changes.fieldNames(); names.hasNext(); ) {
      String name = names.next();
      if (changes.get(name).isNull()) {
        merged.remove(name);
      } else {
        merged.set(name, mergeData(merged.path(name), changes.get(name)));
      }
    }
    return merged;
  }

  private static JsonNode withoutNulls(JsonNode value) {
    for (Iterator<JsonNode> fields = value.elements(); fields.hasNext(); ) {
      if (fields.next().isNull()) {
        fields.remove();
      }
    }
    return value;
  }
}
