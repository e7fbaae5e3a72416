package dev.squirrelmq.cli;

import dev.squirrelmq.Rules;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the apps, subscriptions and sources of a YAML or JSON file, apps before what they hold. */
final class DeclarationFile {
  private static final List<ResourceKind<?, ?>> IN_AN_APP =
      List.of(ResourceKind.SUBSCRIPTION, ResourceKind.SOURCE);

  private final Map<String, ResourceDeclaration<?, ?>> declarations = new LinkedHashMap<>();

  private DeclarationFile() {}

  static List<ResourceDeclaration<?, ?>> read(String file, String text) {
    YamlValue root =
        Yaml.compose(file, text)
            .map(node -> new YamlValue(file, Yaml.line(node), node))
            .orElseThrow(() -> CommandFailure.badInput(file + " is empty"));
    DeclarationFile reader = new DeclarationFile();
    Map<String, YamlValue> sections = root.entries("the file");
    YamlValue apps = sections.remove(ResourceKind.APP.plural());
    if (apps != null) {
      each(ResourceKind.APP, apps, reader::app);
    }
    reader.contents(null, sections);
    sections.forEach(
        (name, section) -> {
          // As in Compose files, a section named x-anything may hold what aliases refer to.
          if (!name.startsWith("x-")) {
            throw section.failure(
                Rules.quote(name)
                    + " is unknown; the sections are apps, subscriptions and sources");
          }
        });
    return List.copyOf(reader.declarations.values());
  }

  private void app(String name, YamlValue start, Map<String, YamlValue> fields) {
    Map<String, YamlValue> limits = new LinkedHashMap<>(fields);
    IN_AN_APP.forEach(kind -> limits.remove(kind.plural()));
    add(ResourceDeclaration.read(ResourceKind.APP, null, name, start, limits));
    contents(name, fields);
  }

  /** Reads an app's sections, and removes them from the map. */
  private void contents(@Nullable String app, Map<String, YamlValue> sections) {
    for (ResourceKind<?, ?> kind : IN_AN_APP) {
      YamlValue section = sections.remove(kind.plural());
      if (section != null) {
        each(
            kind,
            section,
            (name, start, fields) -> add(ResourceDeclaration.read(kind, app, name, start, fields)));
      }
    }
  }

  private void add(ResourceDeclaration<?, ?> declaration) {
    if (declarations.put(declaration.title(), declaration) != null) {
      throw declaration.start().failure(declaration.title() + " is given twice");
    }
  }

  /** A section maps names to fields, or lists items that each have a name. */
  private static void each(ResourceKind<?, ?> kind, YamlValue section, Visitor visitor) {
    String what = "each of the " + kind.plural();
    if (!section.isList()) {
      section
          .entries(kind.plural())
          .forEach((name, item) -> visitor.visit(name, item, item.entries(what)));
      return;
    }
    for (YamlValue item : section.items()) {
      Map<String, YamlValue> fields = item.entries(what);
      YamlValue name = fields.remove("name");
      if (name == null || !(name.plain("name", 0, new HashMap<>()) instanceof String text)) {
        throw item.failure(what + " in a list needs a name, as a string");
      }
      visitor.visit(text, item, fields);
    }
  }

  private interface Visitor {
    void visit(String name, YamlValue start, Map<String, YamlValue> fields);
  }
}
