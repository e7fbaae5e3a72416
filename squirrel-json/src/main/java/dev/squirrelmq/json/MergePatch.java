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
    // A target or an auth of another type has other fields, so none of the old fields is kept.
    if ((name.equals("target") || name.equals("auth")) && changesType(present, patch)) {
      return withoutNulls(apply(((ObjectNode) patch).objectNode(), patch));
    }
    // Users choose the names of headers, so none can be misspelt.
    JsonNode merged = apply(present, patch);
    return name.equals("headers") ? withoutNulls(merged) : merged;
  }

  private static boolean changesType(JsonNode target, JsonNode patch) {
    String type = patch.path(ApiMapper.TARGET_TYPE).textValue();
    return type != null && !type.equalsIgnoreCase(target.path(ApiMapper.TARGET_TYPE).textValue());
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
