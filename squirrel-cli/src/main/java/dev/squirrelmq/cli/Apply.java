package dev.squirrelmq.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.squirrelmq.App;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Resource;
import dev.squirrelmq.Source;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = "Create and update apps, subscriptions and sources from a YAML or JSON file.",
    footer = {"", "It deletes nothing. `squirrel export` shows the form of the file."})
final class Apply extends ClientCommand {
  @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
  private Path file = Path.of("-");

  @Option(names = "--dry-run", description = "Show the difference, and change nothing.")
  private boolean dryRun;

  enum Action {
    CREATE,
    UPDATE,
    KEEP
  }

  /** The change that one declaration needs. */
  record Change(
      Action action,
      String kind,
      @Nullable String app,
      String name,
      List<Difference> differences,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String path) {
    /** A webhook's secret path is shown only once, so the change must report it. */
    Change savedAs(Resource<?> saved) {
      String secretPath = saved instanceof Source source ? SourceCommands.secretPath(source) : null;
      return new Change(action, kind, app, name, differences, secretPath);
    }
  }

  private record Step(
      ResourceDeclaration<?, ?> declaration, Change change, Supplier<Resource<?>> perform) {}

  @Override
  void run() {
    List<ResourceDeclaration<?, ?>> declarations =
        file.toString().equals("-")
            ? DeclarationFile.read(
                "standard input", TextFiles.read("standard input", terminal().in()))
            : DeclarationFile.read(file.toString(), TextFiles.read(file));
    Identity caller = squirrel().identity();
    List<Step> steps =
        declarations.stream().filter(it -> !onlyNamesOwnApp(it, caller)).map(this::plan).toList();
    List<Change> changes = new ArrayList<>();
    for (Step step : steps) {
      boolean needed = step.change().action() != Action.KEEP;
      Change change = needed && !dryRun ? perform(step) : step.change();
      changes.add(change);
      if (needed && !json()) {
        terminal().print(DisplayText.of(change.action()) + " " + step.declaration().title());
        change.differences().forEach(it -> terminal().print("  " + it.line()));
        if (change.path() != null) {
          terminal().print("  its path, shown only this once: " + change.path());
        }
      }
    }
    show(
        changes,
        (dryRun
                ? "Dry run: %d to create, %d to update, %d unchanged."
                : "%d created, %d updated, %d unchanged.")
            .formatted(
                count(changes, Action.CREATE),
                count(changes, Action.UPDATE),
                count(changes, Action.KEEP)));
  }

  /** Only the admin may read or set an app, but a key may apply the contents of its own app. */
  private static boolean onlyNamesOwnApp(ResourceDeclaration<?, ?> declaration, Identity caller) {
    return !caller.admin()
        && declaration.name().equals(caller.app())
        && declaration.settings().equals(App.Settings.UNLIMITED);
  }

  private <S, R extends Resource<S>> Step plan(ResourceDeclaration<S, R> wanted) {
    ResourceKind<S, R> kind = wanted.kind();
    Squirrel squirrel = squirrel(wanted.app());
    Optional<R> present;
    List<Difference> differences;
    try {
      present = kind.find(squirrel, wanted.name());
      differences =
          Difference.between(present.map(Resource::settings).orElse(null), wanted.settings());
    } catch (SquirrelException e) {
      throw wanted.failure(e);
    }
    Action action =
        present.isEmpty() ? Action.CREATE : differences.isEmpty() ? Action.KEEP : Action.UPDATE;
    String version = present.map(Resource::version).orElse(null);
    return new Step(
        wanted,
        new Change(action, kind.noun(), wanted.app(), wanted.name(), differences, null),
        () -> kind.in(squirrel).put(wanted.name(), wanted.settings(), version).resource());
  }

  private static Change perform(Step step) {
    try {
      return step.change().savedAs(step.perform().get());
    } catch (SquirrelException e) {
      throw step.declaration().failure(e);
    }
  }

  private static long count(List<Change> changes, Action action) {
    return changes.stream().filter(change -> change.action() == action).count();
  }
}
