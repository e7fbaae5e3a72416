package dev.squirrelmq.server.cli;

import dev.squirrelmq.Rules;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the apps, subscriptions and sources of a YAML or JSON file, apps before what they hold. */
final class DeclarationFile {
  private static final List<Kind<?, ?>> IN_AN_APP = List.of(Kind.SUBSCRIPTION, Kind.SOURCE);

  private final Map<String, Declaration<?, ?>> declarations = new LinkedHashMap<>();

  private DeclarationFile() {}

  static List<Declaration<?, ?>> read(String file, String text) {
    Located root =
        Yaml.compose(file, text)
            .map(node -> new Located(file, Yaml.line(node), node))
            .orElseThrow(() -> CommandFailure.badInput(file + " is empty"));
    DeclarationFile reader = new DeclarationFile();
    Map<String, Located> sections = root.entries("the file");
    Located apps = sections.remove(Kind.APP.plural());
    if (apps != null) {
      each(Kind.APP, apps, reader::app);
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

  private void app(String name, Located start, Map<String, Located> fields) {
    Map<String, Located> limits = new LinkedHashMap<>(fields);
    IN_AN_APP.forEach(kind -> limits.remove(kind.plural()));
    add(Declaration.read(Kind.APP, null, name, start, limits));
    contents(name, fields);
  }

  /** Takes the sections that it reads out of the map. */
  private void contents(@Nullable String app, Map<String, Located> sections) {
    for (Kind<?, ?> kind : IN_AN_APP) {
      Located section = sections.remove(kind.plural());
      if (section != null) {
        each(
            kind,
            section,
            (name, start, fields) -> add(Declaration.read(kind, app, name, start, fields)));
      }
    }
  }

  private void add(Declaration<?, ?> declaration) {
    if (declarations.put(declaration.title(), declaration) != null) {
      throw declaration.start().failure(declaration.title() + " is given twice");
    }
  }

  /** A section maps names to fields, or lists items that each have a name. */
  private static void each(Kind<?, ?> kind, Located section, Visitor visitor) {
    String what = "each of the " + kind.plural();
    if (!section.isList()) {
      section
          .entries(kind.plural())
          .forEach((name, item) -> visitor.visit(name, item, item.entries(what)));
      return;
    }
    for (Located item : section.items()) {
      Map<String, Located> fields = item.entries(what);
      Located name = fields.remove("name");
      if (name == null || !(name.plain("name", 0, new HashMap<>()) instanceof String text)) {
        throw item.failure(what + " in a list needs a name, as a string");
      }
      visitor.visit(text, item, fields);
    }
  }

  private interface Visitor {
    void visit(String name, Located start, Map<String, Located> fields);
  }
}
