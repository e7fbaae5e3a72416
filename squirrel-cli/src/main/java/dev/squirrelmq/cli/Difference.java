package dev.squirrelmq.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.json.Json;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A field that a file would change. A missing side is null. */
record Difference(String field, @Nullable JsonNode from, @Nullable JsonNode to) {
  private static final Predicate<String> SECRET =
      Pattern.compile(
              "target\\.(headers\\..*|auth\\.(clientSecret|password)|tls\\.key)|verify\\.secret")
          .asMatchPredicate();

  /** A secret cannot be read back, so one that the file spells out always counts as changed. */
  static List<Difference> between(@Nullable Object present, Object wanted) {
    Map<String, JsonNode> before = flat(present);
    Map<String, JsonNode> after = flat(wanted);
    if (!after.containsKey("owner")) {
      before.remove("owner"); // An edit keeps the present value.
    }
    Set<String> fields = new LinkedHashSet<>(after.keySet());
    fields.addAll(before.keySet());
    JsonNode mask = Json.mapper().getNodeFactory().textNode(TargetSettings.MASK);
    for (String field : fields) {
      if (SECRET.test(field) && mask.equals(after.get(field)) && !before.containsKey(field)) {
        throw new SquirrelException.Invalid(
            field + " is masked, and the node has no value to keep: write it out");
      }
    }
    return fields.stream()
        .filter(field -> !Objects.equals(before.get(field), after.get(field)))
        .map(
            field ->
                new Difference(
                    field,
                    before.get(field),
                    SECRET.test(field) && after.containsKey(field) ? mask : after.get(field)))
        .toList();
  }

  String line() {
    if (from == null) {
      return "+ " + field + ": " + to;
    }
    if (to == null) {
      return "- " + field + ": " + from;
    }
    return "~ " + field + ": " + (from.equals(to) ? "a secret, set again" : from + " -> " + to);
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
