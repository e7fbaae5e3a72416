package dev.squirrelmq.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A field that a file would change. A missing side is null. */
record Difference(String field, @Nullable JsonNode from, @Nullable JsonNode to) {
  private static final JsonNode MASK = new TextNode(TargetSettings.MASK);

  /**
   * Compares two settings, and shows no secret of either.
   *
   * @param changedSecrets the masked fields that the node has found to differ
   */
  static List<Difference> between(
      @Nullable Object present, Object wanted, List<String> changedSecrets) {
    Map<String, JsonNode> before = flat(present);
    Map<String, JsonNode> after = flat(wanted);
    Map<String, JsonNode> shownBefore = flat(present == null ? null : Secrets.mask(present));
    Map<String, JsonNode> shownAfter = flat(Secrets.mask(wanted));
    if (!after.containsKey("owner")) {
      before.remove("owner"); // An edit keeps the present value.
    }
    Set<String> fields = new LinkedHashSet<>(after.keySet());
    fields.addAll(before.keySet());
    List<Difference> differences = new ArrayList<>();
    for (String field : fields) {
      JsonNode from = before.get(field);
      JsonNode to = after.get(field);
      boolean secret = MASK.equals(shownAfter.get(field));
      if (secret && MASK.equals(to) && from == null) {
        throw new SquirrelException.Invalid(
            field + " is masked, and the node has no value to keep: write it out");
      }
      if ((secret && from != null) ? changedSecrets.contains(field) : !Objects.equals(from, to)) {
        differences.add(new Difference(field, shownBefore.get(field), shownAfter.get(field)));
      }
    }
    return differences;
  }

  String line() {
    if (from == null) {
      return "+ " + field + ": " + to;
    }
    if (to == null) {
      return "- " + field + ": " + from;
    }
    return "~ " + field + ": " + (from.equals(to) ? "another secret" : from + " -> " + to);
  }

  private static Map<String, JsonNode> flat(@Nullable Object settings) {
    Map<String, JsonNode> fields = new LinkedHashMap<>();
    if (settings != null) {
      flatten("", ResourceKind.fields(settings), fields);
    }
    return fields;
  }

  private static void flatten(String prefix, JsonNode object, Map<String, JsonNode> fields) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (field.getValue().isObject() && !field.getKey().equals(ResourceKind.DATA)) {
        flatten(prefix + field.getKey() + ".", field.getValue(), fields);
      } else {
        fields.put(prefix + field.getKey(), field.getValue());
      }
    }
  }
}
