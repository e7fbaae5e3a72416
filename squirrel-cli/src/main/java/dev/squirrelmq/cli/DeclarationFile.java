package dev.squirrelmq.cli;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Rules;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The apps, keys, subscriptions and sources of a YAML or JSON file, apps before what they hold. */
final class DeclarationFile {
  private final Map<String, ResourceDeclaration<?, ?>> declarations = new LinkedHashMap<>();
  private final Set<Section> sections = new LinkedHashSet<>();

  /**
   * The resources of one kind in one app, of which the file claims to have all.
   *
   * @param app null for the caller's own
   */
  record Section(@Nullable String app, ResourceKind<?, ?> kind) {}

  private DeclarationFile() {}

  static DeclarationFile read(String file, String text, Variables variables) {
    YamlValue root =
        Yaml.compose(file, text)
            .map(node -> new YamlValue(file, Yaml.line(node), node, variables))
            .orElseThrow(() -> CommandFailure.badInput(file + " is empty"));
    DeclarationFile reader = new DeclarationFile();
    Map<String, YamlValue> sections = root.entries("the file");
    YamlValue apps = sections.remove(ResourceKind.APP.plural());
    if (apps != null) {
      each(ResourceKind.APP, apps, reader::app);
    }
    if (ResourceKind.IN_AN_APP.stream().anyMatch(kind -> sections.containsKey(kind.plural()))) {
      reader.contents(null, sections);
    }
    sections.forEach(
        (name, section) -> {
          // As in Compose files, a section named x-anything may hold what aliases refer to.
          if (!name.startsWith("x-")) {
            throw section.failure(
                Rules.quote(name)
                    + " is unknown; the sections are apps, keys, subscriptions and sources");
          }
        });
    return reader;
  }

  Collection<ResourceDeclaration<?, ?>> declarations() {
    return declarations.values();
  }

  Set<Section> sections() {
    return sections;
  }

  /** The caller's own app may stand both at the top and under its name. */
  Set<String> names(Section section, String ownApp) {
    String app = requireNonNullElse(section.app(), ownApp);
    return declarations().stream()
        .filter(it -> it.kind().equals(section.kind()))
        .filter(it -> requireNonNullElse(it.app(), ownApp).equals(app))
        .map(ResourceDeclaration::name)
        .collect(Collectors.toSet());
  }

  private void app(String name, YamlValue start, Map<String, YamlValue> fields) {
    Map<String, YamlValue> limits = new LinkedHashMap<>(fields);
    ResourceKind.IN_AN_APP.forEach(kind -> limits.remove(kind.plural()));
    add(ResourceDeclaration.read(ResourceKind.APP, null, name, start, limits));
    contents(name, fields);
  }

  /** Reads an app's sections, and removes them from the map. */
  private void contents(@Nullable String app, Map<String, YamlValue> given) {
    for (ResourceKind<?, ?> kind : ResourceKind.IN_AN_APP) {
      YamlValue section = given.remove(kind.plural());
      // Many teams keep keys out of the file, and a deleted key cannot be brought back.
      if (section != null || !kind.equals(ResourceKind.KEY)) {
        sections.add(new Section(app, kind));
      }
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
