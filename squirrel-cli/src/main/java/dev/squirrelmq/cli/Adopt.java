package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.cli.adopt.AdoptingApp;
import dev.squirrelmq.cli.adopt.AdoptionPlan;
import dev.squirrelmq.cli.adopt.Definitions;
import dev.squirrelmq.cli.adopt.DefinitionsReader;
import dev.squirrelmq.cli.adopt.ManagedHost;
import dev.squirrelmq.cli.adopt.PolicyChoice;
import dev.squirrelmq.cli.adopt.SwitchScript;
import dev.squirrelmq.cli.adopt.SwitchStep;
import dev.squirrelmq.cli.adopt.Switchback;
import dev.squirrelmq.cli.adopt.Switchover;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.Scalars;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "adopt",
    description = "Plan, make or undo the move of RabbitMQ queues behind Squirrel.",
    footer = {
      "",
      "Without --switch or --undo, it only prints the plan, as a file for apply.",
      "If a switch or an undo is interrupted, run it again."
    })
final class Adopt extends ClientCommand {
  private static final String URL_VARIABLE = "SQUIRREL_RABBITMQ_MANAGEMENT_URL";

  @Parameters(
      paramLabel = "FROM",
      arity = "0..1",
      description =
          "The management API, as http://USER:PASSWORD@HOST:15672 ("
              + URL_VARIABLE
              + "), or a definitions file, or - for standard input.")
  private @Nullable String from;

  @Option(
      names = "--vhost",
      paramLabel = "NAME",
      description = "The virtual host. By default /, or that of --app, or the file's only one.")
  private @Nullable String virtualHost;

  @Option(names = "--queue", paramLabel = "NAME", description = "A queue; repeat it for more.")
  private Set<String> queues = new LinkedHashSet<>();

  @Option(names = "--switch", description = "Move the named queues behind Squirrel.")
  private boolean switchOver;

  @Option(names = "--undo", description = "Give the named queues their bindings back.")
  private boolean undo;

  @Option(
      names = "--policy",
      paramLabel = "copy|keep",
      description =
          "For a queue that follows a policy of yours: copy its keys into Squirrel's policy, or"
              + " keep it and go without retries of rejected messages.")
  private @Nullable String policy;

  @Option(names = "--dry-run", description = "Show the steps, and change nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first.")
  private boolean yes;

  @Override
  void run() throws IOException {
    String origin =
        Optional.ofNullable(from)
            .or(() -> terminal().variable(URL_VARIABLE))
            .orElseThrow(
                () ->
                    CommandFailure.badInput(
                        "give the management API's URL or a definitions file, or set "
                            + URL_VARIABLE));
    // A URL without its scheme must not be quoted as a file's name, since it holds a password.
    boolean running = origin.contains("://") || origin.matches("[^/\\\\]+:[^/\\\\].*@.+");
    if (!switchOver && !undo) {
      print(AdoptionPlan.of(running ? host(origin, chosenApp()).read() : file(origin), queues));
      return;
    }
    if (switchOver && undo) {
      throw CommandFailure.badInput("give either --switch or --undo");
    }
    if (queues.isEmpty()) {
      throw CommandFailure.badInput("name each queue to change with --queue");
    }
    if (!running) {
      throw CommandFailure.badInput("a change needs the management API's URL, not a file");
    }
    PolicyChoice choice =
        policy == null ? null : Scalars.constant("--policy", policy, PolicyChoice.class);
    AdoptingApp app =
        new AdoptingApp(squirrel(), host(origin, Optional.of(squirrel().identity().app())));
    perform(undo ? Switchback.script(app, queues) : Switchover.script(app, queues, choice));
  }

  private ManagedHost host(String url, Optional<String> app) {
    String ofApp = app.filter(it -> !it.equals("default")).map("squirrel."::concat).orElse("/");
    return new ManagedHost(url, virtualHost == null ? ofApp : virtualHost);
  }

  private Definitions file(String name) {
    return name.equals("-")
        ? DefinitionsReader.read(
            "standard input", TextFiles.read("standard input", terminal().in()), virtualHost)
        : DefinitionsReader.read(name, TextFiles.read(Path.of(name)), virtualHost);
  }

  private void print(AdoptionPlan plan) {
    ObjectNode sections = Json.mapper().createObjectNode();
    add(sections, ResourceKind.SUBSCRIPTION, plan.subscriptions());
    add(sections, ResourceKind.SOURCE, plan.sources());
    JsonNode file = Json.tree("the plan", Variables.escape(sections.toString()).getBytes(UTF_8));
    if (json()) {
      file.toPrettyString().lines().forEach(terminal()::print);
    } else {
      terminal().out().print(Yaml.write(file));
      terminal().out().flush();
    }
    note("Not carried over:", plan.obstacles());
    note("Good to know:", plan.remarks());
    terminal()
        .note(
            "The plan has %s and %s. Nothing was changed."
                .formatted(
                    DisplayText.count(plan.sources().size(), "source", "sources"),
                    DisplayText.count(
                        plan.subscriptions().size(), "subscription", "subscriptions")));
    terminal()
        .note(
            "To move a queue, add --switch --queue NAME. With apply alone, a queue keeps its"
                + " bindings and gets each message twice.");
  }

  private static void add(ObjectNode file, ResourceKind<?, ?> kind, Map<String, ?> settings) {
    ObjectNode section = file.putObject(kind.plural());
    settings.forEach((name, fields) -> section.set(name, ResourceKind.fields(fields)));
  }

  private void perform(SwitchScript script) throws IOException {
    List<String> steps = script.steps().stream().map(SwitchStep::description).toList();
    note("Steps:", steps);
    note("Good to know:", script.warnings());
    boolean changing = !dryRun && !steps.isEmpty();
    if (changing) {
      if (!yes) {
        terminal().confirm("Go on?");
      }
      for (SwitchStep step : script.steps()) {
        terminal().note("... " + step.description());
        step.action().run();
      }
    }
    String done =
        (undo ? "Restored " : "Switched ") + DisplayText.count(queues.size(), "queue.", "queues.");
    show(
        Map.of("steps", steps, "warnings", script.warnings(), "changed", changing),
        changing
            ? done
            : steps.isEmpty() ? "Nothing is left to do." : "Dry run: nothing was changed.");
  }

  private void note(String heading, List<String> lines) {
    if (!lines.isEmpty()) {
      terminal().note(heading);
      lines.forEach(line -> terminal().note("  - " + line));
    }
  }
}
