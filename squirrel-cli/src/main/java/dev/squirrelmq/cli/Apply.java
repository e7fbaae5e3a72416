package dev.squirrelmq.cli;

import dev.squirrelmq.App;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Key;
import dev.squirrelmq.Resource;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.cli.ApplyStep.Action;
import dev.squirrelmq.cli.ApplyStep.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = "Make apps, keys, subscriptions and sources as a YAML or JSON file has them.",
    footer = {
      "",
      "${NAME} in a value is taken from the environment.",
      "`squirrel export` shows the form of the file."
    })
final class Apply extends ClientCommand {
  @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
  private Path file = Path.of("-");

  @Option(names = "--dry-run", description = "Show the difference, and change nothing.")
  private boolean dryRun;

  @Option(
      names = "--check",
      description = "As --dry-run, but exit with 7 if the node differs from the file.")
  private boolean check;

  @Option(
      names = "--prune",
      negatable = true,
      description =
          "Delete what the file's apps have and the file has not. It asks first."
              + " --check counts those as differences, unless --no-prune is given.")
  private @Nullable Boolean prune;

  @Option(names = "--yes", description = "Prune without asking.")
  private boolean yes;

  @Option(names = "--force", description = "Also prune subscriptions that still have messages.")
  private boolean force;

  private @Nullable Map<String, String> exportedSecrets;
  private final Set<String> keptSecrets = new TreeSet<>();

  @Override
  void run() throws IOException {
    boolean changesNothing = dryRun || check;
    List<ApplyStep> steps = plan(read());
    if (!changesNothing) {
      confirm(steps.stream().map(ApplyStep::change).filter(Apply::deletes).toList());
    }
    List<Change> changes = new ArrayList<>();
    for (ApplyStep step : steps) {
      boolean needed = step.change().action() != Action.KEEP;
      Change change = needed && !changesNothing ? step.perform().get() : step.change();
      changes.add(change);
      if (needed && !json()) {
        change.lines().forEach(terminal()::print);
      }
    }
    if (!changesNothing) {
      steps.forEach(step -> step.finish().run());
    }
    show(changes, summary(changes, changesNothing));
    if (!keptSecrets.isEmpty()) {
      terminal().note("Not set, so the node's own secrets stay: " + String.join(", ", keptSecrets));
    }
    if (check && count(changes, Action.KEEP) < changes.size()) {
      throw new CommandFailure(ExitCode.DIFFERS, "the node differs from the file");
    }
  }

  private DeclarationFile read() {
    Variables variables = new Variables(this::variable);
    return file.toString().equals("-")
        ? DeclarationFile.read(
            "standard input", TextFiles.read("standard input", terminal().in()), variables)
        : DeclarationFile.read(file.toString(), TextFiles.read(file), variables);
  }

  /** A variable that {@code export} wrote stands for this node's secret, unless it is set. */
  private @Nullable String variable(String name) {
    String given = terminal().variable(name).orElse(null);
    if (given != null) {
      return given;
    }
    if (exportedSecrets == null) {
      exportedSecrets = new ExportedFile(this).secrets();
    }
    if (exportedSecrets.containsKey(name)) {
      keptSecrets.add(name);
    }
    return exportedSecrets.get(name);
  }

  private List<ApplyStep> plan(DeclarationFile wanted) {
    Identity caller = squirrel().identity();
    List<ApplyStep> steps = new ArrayList<>();
    for (ResourceDeclaration<?, ?> declaration : wanted.declarations()) {
      if (!onlyNamesOwnApp(declaration, caller)) {
        steps.add(ApplyStep.put(squirrel(declaration.app()), declaration));
      }
    }
    if (prune == null ? check : prune) {
      for (DeclarationFile.Section section : wanted.sections()) {
        if (ResourceKind.readableBy(caller).contains(section.kind())) {
          steps.addAll(deletions(wanted, section, caller));
        }
      }
    }
    return steps;
  }

  private List<ApplyStep> deletions(
      DeclarationFile wanted, DeclarationFile.Section section, Identity caller) {
    Squirrel squirrel = squirrel(section.app());
    Set<String> names = wanted.names(section, caller.app());
    try {
      return section.kind().all(squirrel).stream()
          .filter(it -> !names.contains(it.name()) && !isNeverPruned(it, caller))
          .map(it -> ApplyStep.delete(squirrel, section.kind(), section.app(), it, force))
          .toList();
    } catch (SquirrelException.NotFound appIsNew) {
      return List.of();
    }
  }

  /** A temporary subscription, as of {@code tail}, goes by itself. */
  private static boolean isNeverPruned(Resource<?> resource, Identity caller) {
    return resource instanceof Subscription subscription
        ? subscription.settings().expiresAfterIdle() != null
        : resource instanceof Key && !caller.admin() && resource.name().equals(caller.key());
  }

  private void confirm(List<Change> deletions) throws IOException {
    for (Change deletion : deletions) {
      if (deletion.loses() != null && !force) {
        throw new CommandFailure(
            ExitCode.CONFLICT,
            "%s has %d pending or dead deliveries; give --force to prune it with them"
                .formatted(deletion.title(), deletion.loses()));
      }
    }
    if (!deletions.isEmpty() && !yes) {
      deletions.forEach(deletion -> deletion.lines().forEach(terminal()::note));
      terminal().confirm("Delete these " + deletions.size() + "?");
    }
  }

  /** Only the admin may read or set an app, but a key may apply the contents of its own app. */
  private static boolean onlyNamesOwnApp(ResourceDeclaration<?, ?> declaration, Identity caller) {
    return !caller.admin()
        && declaration.name().equals(caller.app())
        && declaration.settings().equals(App.Settings.UNLIMITED);
  }

  private static String summary(List<Change> changes, boolean dryRun) {
    long deleted = count(changes, Action.DELETE);
    return (dryRun
            ? "Dry run: %d to create, %d to update, %s%d unchanged."
            : "%d created, %d updated, %s%d unchanged.")
        .formatted(
            count(changes, Action.CREATE),
            count(changes, Action.UPDATE),
            deleted == 0 ? "" : deleted + (dryRun ? " to delete, " : " deleted, "),
            count(changes, Action.KEEP));
  }

  private static boolean deletes(Change change) {
    return change.action() == Action.DELETE;
  }

  private static long count(List<Change> changes, Action action) {
    return changes.stream().filter(change -> change.action() == action).count();
  }
}
