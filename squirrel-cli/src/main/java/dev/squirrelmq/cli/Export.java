package dev.squirrelmq.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.App;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Key;
import dev.squirrelmq.Resource;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.json.Json;
import picocli.CommandLine.Command;

@Command(
    name = "export",
    description = "Print apps, subscriptions and sources as YAML or JSON, for apply.",
    footer = {"", "The admin gets every app, unless --app names one. Secrets come out masked."})
final class Export extends ClientCommand {
  @Override
  void run() {
    Identity caller = squirrel().identity();
    ObjectNode file = Json.mapper().createObjectNode();
    if (caller.admin() && chosenApp().isEmpty()) {
      for (App app : ResourceKind.APP.all(squirrel())) {
        ObjectNode fields = ResourceKind.fields(app.settings());
        addContents(fields, squirrel(app.name()), caller);
        file.withObjectProperty(ResourceKind.APP.plural()).set(app.name(), fields);
      }
    } else {
      addContents(file, squirrel(), caller);
    }
    if (json()) {
      file.toPrettyString().lines().forEach(terminal()::print);
    } else {
      // YAML escapes control characters in its own way, which must survive to be read back.
      terminal().out().print(Yaml.write(file));
      terminal().out().flush();
    }
  }

  private static void addContents(ObjectNode app, Squirrel squirrel, Identity caller) {
    add(app, ResourceKind.SUBSCRIPTION, squirrel);
    if (caller.permissions().role() == Key.Role.OWNER) {
      add(app, ResourceKind.SOURCE, squirrel);
    }
  }

  private static void add(ObjectNode app, ResourceKind<?, ?> kind, Squirrel squirrel) {
    for (Resource<?> resource : kind.all(squirrel)) {
      app.withObjectProperty(kind.plural())
          .set(resource.name(), ResourceKind.fields(resource.settings()));
    }
  }
}
