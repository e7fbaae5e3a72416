package dev.squirrelmq.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.Resource;
import dev.squirrelmq.Saved;
import dev.squirrelmq.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What apps, keys, subscriptions and sources have in common: list, get, put and delete. */
abstract class ResourceCommands<S, R extends Resource<S>> extends ClientCommand {
  private final ResourceKind<S, R> kind;

  ResourceCommands(ResourceKind<S, R> kind) {
    this.kind = kind;
  }

  abstract TextTable<R> table();

  /** Extra lines to print for a new resource, such as a key's token. */
  List<String> welcome(R created) {
    return List.of();
  }

  /** Extra lines to print after every put. */
  List<String> notes(R saved) {
    return List.of();
  }

  @Override
  final void run() {
    list();
  }

  @Command(name = "list", description = "List them.")
  final void list() {
    show(kind.all(squirrel()), table());
  }

  @Command(name = "get", description = "Show one in full.")
  final void get(@Parameters(paramLabel = "NAME") String name) {
    R resource = kind.in(squirrel()).get(name);
    show(resource, () -> Yaml.write(ResourceKind.fields(resource)).lines().toList());
  }

  @Command(name = "delete", description = "Delete one.")
  final void delete(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--force", description = "Also if messages would go undelivered.")
          boolean force) {
    kind.in(squirrel()).delete(name, force, null);
    show(Map.of("deleted", name), "Deleted the " + kind.noun() + " " + name + ".");
  }

  /** Creates the resource, or changes the fields that {@code edit} sets and keeps the others. */
  final void save(String name, Consumer<Fields> edit) {
    Optional<R> present = kind.find(squirrel(), name);
    ObjectNode fields =
        present
            .map(it -> ResourceKind.fields(it.settings()))
            .orElseGet(Json.mapper()::createObjectNode);
    edit.accept(new Fields(fields));
    Saved<R> saved =
        kind.in(squirrel())
            .put(name, kind.read(fields), present.map(Resource::version).orElse(null));
    List<String> lines = new ArrayList<>();
    lines.add((saved.created() ? "Created the " : "Updated the ") + kind.noun() + " " + name + ".");
    if (saved.created()) {
      lines.addAll(welcome(saved.resource()));
    }
    lines.addAll(notes(saved.resource()));
    show(saved.resource(), () -> lines);
  }

  /** A resource's settings, which the command's options overwrite. */
  record Fields(ObjectNode tree) {
    /** Does nothing for an option that was not given. */
    void set(String name, @Nullable Object value) {
      if (value != null) {
        tree.set(name, Json.mapper().valueToTree(value));
      }
    }

    /** Another type has other fields, so a change of it drops the present ones. */
    void setType(String name, @Nullable String type) {
      if (type != null && !type.equalsIgnoreCase(tree.path(name).asText())) {
        tree.removeAll().put(name, type);
      }
    }

    Fields in(String name) {
      return new Fields(tree.withObjectProperty(name));
    }
  }
}
