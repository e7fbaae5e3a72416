package dev.squirrelmq.bench;

import dev.squirrelmq.testbed.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/bench}. */
@Command(
    name = "bin/bench",
    description = "Measures Squirrel beside its yardsticks, and prints ratios against targets.",
    footer =
        "%nExits with 1 if a trial fails or loses or repeats a message; not for a missed target.",
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  private static final int QUICK_TRIALS_AT_ONCE = 4;

  @Parameters(
      paramLabel = "SCENARIO",
      converter = Scenario.ByName.class,
      description = "Any of: ${COMPLETION-CANDIDATES}. By default, all but soak and steady-size.")
  List<Scenario> chosen = new ArrayList<>();

  @Option(names = "--quick", description = "Only prove that the scenarios run, soak included.")
  boolean quick;

  @Option(names = "--squirrel-only", description = "Leave the yardsticks out.")
  boolean squirrelOnly;

  @Option(names = "--profile", description = "Record the node with JFR, and print its top costs.")
  boolean profile;

  @Option(
      names = "--minutes",
      description = "How long soak, steady-size and open-transaction last (default: 30, 10 and 2).")
  @Nullable Double minutes;

  @Option(
      names = "--against",
      paramLabel = "JAR",
      description = "Another squirrel.jar, which takes turns with this one.")
  @Nullable Path against;

  @Option(names = "--jvm", paramLabel = "FLAG", description = "A further JVM flag for the node.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    System.exit(new CommandLine(new Bench()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    List<Scenario> scenarios = chosen.isEmpty() ? Scenario.usual(quick) : chosen;
    var options =
        new Options(
            quick,
            profile,
            Optional.ofNullable(minutes).map(given -> Duration.ofSeconds((long) (given * 60))),
            jvmFlags);
    var figures = new ConcurrentHashMap<Figure, Double>();
    List<Trial> trials =
        scenarios.stream()
            .flatMap(Scenario::trials)
            .filter(trial -> !(squirrelOnly && trial.isYardstick()))
            .distinct()
            .sorted()
            .toList();
    var builds = new ArrayList<>(List.of(new Heat.Build(null, figures)));
    if (against != null) {
      builds.add(new Heat.Build(against, new ConcurrentHashMap<>()));
    }
    List<Trial> failed = run(trials, options, builds);

    if (!quick) {
      String report = Report.of(scenarios, figures);
      if (against != null) {
        report += "\n" + Report.comparison(figures, builds.get(1).figures());
      }
      System.out.print("\n" + report);
      Files.writeString(Options.output("results.md"), report);
    }
    if (!failed.isEmpty()) {
      System.out.println("\nFailed: " + failed);
      return 1;
    }
    System.out.printf(
        "%nAll %d trials ran: no message was lost or repeated, and no node outgrew its heap.%n",
        trials.size());
    if (Chart.hasEveryBar(figures)) {
      boolean forTheDocs = !quick && !profile && jvmFlags.isEmpty();
      Files.writeString(
          forTheDocs ? Project.path("docs/performance.svg") : Options.output("performance.svg"),
          Chart.of(figures));
    }
    return 0;
  }

  /** Returns the trials that failed. A quick run compares nothing, so each has its own heat. */
  private List<Trial> run(List<Trial> trials, Options options, List<Heat.Build> builds) {
    Map<Enum<?>, List<Trial>> heats = new LinkedHashMap<>();
    for (Trial trial : trials) {
      boolean alone = quick || trial.field == Trial.Field.ALONE;
      heats.computeIfAbsent(alone ? trial : trial.field, first -> new ArrayList<>()).add(trial);
    }
    ExecutorService pool = Executors.newFixedThreadPool(quick ? QUICK_TRIALS_AT_ONCE : 1);
    List<CompletableFuture<List<Trial>>> failures =
        heats.values().stream()
            .map(heat -> CompletableFuture.supplyAsync(() -> Heat.run(heat, options, builds), pool))
            .toList();
    pool.shutdown();
    return failures.stream().map(CompletableFuture::join).flatMap(List::stream).toList();
  }
}
