package dev.squirrelmq.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Trials whose rates are compared. All are set up first, and their contenders then take turns, so
 * that a machine whose speed changes treats them alike.
 */
final class Heat {
  private final Options options;
  private final List<Entrant> running = new ArrayList<>();
  private final List<Trial> failed = new ArrayList<>();

  /** A build of Squirrel, and the figures that it has reached. No jar means this checkout's. */
  record Build(@Nullable Path jar, Map<Figure, Double> figures) {}

  private record Entrant(Trial trial, Build build, Rig rig) {}

  private interface Step {
    void run(Entrant entrant) throws Exception;
  }

  private Heat(Options options) {
    this.options = options;
  }

  /** Adds the trials' figures to each build, and returns the trials that failed. */
  static List<Trial> run(List<Trial> trials, Options options, List<Build> builds) {
    var heat = new Heat(options);
    long start = System.nanoTime();
    for (Trial trial : trials) {
      for (Build build : trial.isYardstick() ? builds.subList(0, 1) : builds) {
        String name = build.jar() == null ? trial.toString() : trial + "*";
        heat.running.add(new Entrant(trial, build, new Rig(name, options, build.jar())));
      }
    }
    heat.each(entrant -> entrant.trial().run(entrant.rig()));
    heat.takeTurns(trials.get(0).field.rounds);
    heat.each(entrant -> entrant.build().figures().putAll(entrant.rig().figures()));
    heat.running.forEach(entrant -> entrant.rig().close());
    System.out.printf(
        "%s done in %d s%n", trials, Duration.ofNanos(System.nanoTime() - start).toSeconds());
    return heat.failed;
  }

  private void takeTurns(int rounds) {
    each(entrant -> entrant.rig().entries().lineUp());
    if (!options.quick()) {
      // Whoever lined up first has been idle for minutes, and would start slowly.
      each(entrant -> entrant.rig().entries().rehearse());
    }
    for (int round = 0; round < options.size(rounds, 1); round++) {
      each(entrant -> entrant.rig().entries().takeTurns());
      // Back and forth, so that nobody always follows the same neighbour.
      Collections.reverse(running);
    }
    each(entrant -> entrant.rig().entries().retire());
  }

  /** A trial that fails drops out, and the others go on. */
  private void each(Step step) {
    for (Entrant entrant : List.copyOf(running)) {
      try {
        step.run(entrant);
      } catch (Exception | AssertionError e) {
        entrant.rig().say("FAILED\n" + entrant.rig().logs());
        e.printStackTrace(System.out);
        failed.add(entrant.trial());
        running.remove(entrant);
        entrant.rig().close();
      }
    }
  }
}
