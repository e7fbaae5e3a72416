package dev.squirrelmq.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.squirrelmq.App;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Resource;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.json.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node's configuration as a file for {@code apply}, with a variable in place of each secret. */
final class ExportedFile {
  private static final Pattern STAND_IN = Pattern.compile("\\b\\p{XDigit}{32}\\b");

  private final ObjectNode tree = Json.mapper().createObjectNode();
  private final Map<String, String> secrets = new LinkedHashMap<>();

  /**
   * The variables, by the random text that stands for each until the users' own text is escaped. It
   * passes for any kind of secret, which a variable's name would not.
   */
  private final Map<String, String> standIns = new HashMap<>();

  private final Identity caller;

  /** The admin gets every app, unless it has chosen one. */
  ExportedFile(ClientCommand command) {
    caller = command.squirrel().identity();
    if (caller.admin() && command.chosenApp().isEmpty()) {
      for (App app : ResourceKind.APP.all(command.squirrel())) {
        ObjectNode fields = ResourceKind.fields(app.settings());
        addContents(fields, app.name(), command.squirrel(app.name()));
        tree.withObjectProperty(ResourceKind.APP.plural()).set(app.name(), fields);
      }
    } else {
      addContents(tree, caller.app(), command.squirrel());
    }
  }

  JsonNode tree() {
    return written(tree);
  }

  /** By variable, the secret as the node shows it: the mask, or a part of a URL. */
  Map<String, String> secrets() {
    return secrets;
  }

  private void addContents(ObjectNode contents, String app, Squirrel squirrel) {
    for (ResourceKind<?, ?> kind : ResourceKind.readableBy(caller)) {
      // An empty section of keys tells apply that the app should have none.
      if (kind.equals(ResourceKind.KEY)) {
        contents.withObjectProperty(kind.plural());
      }
      for (Resource<?> resource : kind.all(squirrel)) {
        String prefix = app + "_" + resource.name();
        Object settings =
            Secrets.map(resource.settings(), (field, secret) -> standIn(prefix, field, secret));
        contents
            .withObjectProperty(kind.plural())
            .set(resource.name(), ResourceKind.fields(settings));
      }
    }
  }

  private String standIn(String prefix, String field, String secret) {
    String word = field.replaceFirst("^(target\\.(headers\\.|auth\\.|url\\.)?|verify\\.)", "");
    String name =
        (prefix + "_" + word)
            .replaceAll("(?<=[a-z])(?=[A-Z])|\\W", "_")
            .replaceFirst("^(?=\\d)", "_")
            .toUpperCase(Locale.ROOT);
    String free = name;
    for (int count = 2; secrets.putIfAbsent(free, secret) != null; count++) {
      free = name + "_" + count;
    }
    String standIn = UUID.randomUUID().toString().replace("-", "");
    standIns.put(standIn, "${" + free + "}");
    return standIn;
  }

  private JsonNode written(JsonNode node) {
    if (node instanceof ObjectNode object) {
      ObjectNode copy = object.objectNode();
      object.properties().forEach(field -> copy.set(field.getKey(), written(field.getValue())));
      return copy;
    }
    if (node instanceof ArrayNode array) {
      return array.arrayNode().addAll(array.valueStream().map(this::written).toList());
    }
    if (!node.isTextual()) {
      return node;
    }
    return new TextNode(
        STAND_IN
            .matcher(Variables.escape(node.asText()))
            .replaceAll(
                it -> Matcher.quoteReplacement(standIns.getOrDefault(it.group(), it.group()))));
  }
}
