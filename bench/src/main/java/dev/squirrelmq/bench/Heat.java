package dev.squirrelmq.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Trials whose rates are compared. All are set up first, and their contenders then take turns, so
 * that a machine whose speed changes treats them alike.
 */
final class Heat {
  private final Options options;
  private final Map<Trial, Rig> running = new EnumMap<>(Trial.class);
  private final List<Trial> failed = new ArrayList<>();

  private interface Step {
    void run(Trial trial, Rig rig) throws Exception;
  }

  private Heat(Options options) {
    this.options = options;
  }

  /** Adds the trials' figures, and returns the trials that failed. */
  static List<Trial> run(List<Trial> trials, Options options, Map<Figure, Double> figures) {
    var heat = new Heat(options);
    long start = System.nanoTime();
    trials.forEach(trial -> heat.running.put(trial, new Rig(trial.toString(), options)));
    heat.each(Trial::run);
    heat.takeTurns(trials.get(0).field.rounds);
    heat.each((trial, rig) -> figures.putAll(rig.figures()));
    heat.running.values().forEach(Rig::close);
    System.out.printf(
        "%s done in %d s%n", trials, Duration.ofNanos(System.nanoTime() - start).toSeconds());
    return heat.failed;
  }

  private void takeTurns(int rounds) {
    each((trial, rig) -> rig.entries().lineUp());
    if (!options.quick()) {
      // Whoever lined up first has been idle for minutes, and would start slowly.
      each((trial, rig) -> rig.entries().rehearse());
    }
    for (int round = 0; round < options.size(rounds, 1); round++) {
      // Back and forth, so that nobody always follows the same neighbour.
      each(
          round % 2 == 0 ? Comparator.naturalOrder() : Comparator.reverseOrder(),
          (trial, rig) -> rig.entries().takeTurns());
    }
    each((trial, rig) -> rig.entries().retire());
  }

  private void each(Step step) {
    each(Comparator.naturalOrder(), step);
  }

  /** A trial that fails drops out, and the others go on. */
  private void each(Comparator<Trial> order, Step step) {
    Map<Trial, Rig> inOrder = new TreeMap<>(order);
    inOrder.putAll(running);
    inOrder.forEach(
        (trial, rig) -> {
          try {
            step.run(trial, rig);
          } catch (Exception | AssertionError e) {
            rig.say("FAILED\n" + rig.logs());
            e.printStackTrace(System.out);
            failed.add(trial);
            running.remove(trial);
            rig.close();
          }
        });
  }
}
