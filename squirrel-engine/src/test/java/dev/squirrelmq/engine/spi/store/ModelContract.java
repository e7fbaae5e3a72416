package dev.squirrelmq.engine.spi.store;

import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** Random operations on the engine and a store, held against {@link Model}. */
public abstract class ModelContract {
  private Rig rig;

  /** Makes an empty database, and returns what opens it. */
  protected abstract Function<InstantSource, Store> newDatabase();

  @BeforeProperty
  public void start() {
    rig = new Rig(newDatabase());
  }

  @AfterProperty
  public void stop() {
    rig.close();
  }

  /**
   * Not shrunk, since each failing run waits out its patience. The failure names its step instead.
   */
  @Property(seed = "7420", tries = 6, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  public void theEngineDoesWhatTheModelDoes(
      @ForAll("operations") List<Play.Operation> operations, @ForAll long choices) {
    play(operations, choices);
  }

  /** Tries something new in each run. To repeat a failure, pass its seed as -Dmodel.seed=SEED. */
  @Example
  public void theEngineDoesWhatTheModelDoesWithAFreshSeed() {
    long seed = Long.getLong("model.seed", new Random().nextLong());
    System.out.println("The model test runs with -Dmodel.seed=" + seed);
    Random random = new Random(seed);
    try {
      play(operations().generator(1).next(random).value(), random.nextLong());
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("failed with -Dmodel.seed=" + seed, e);
    }
  }

  private void play(List<Play.Operation> operations, long choices) {
    Play play = new Play(rig);
    Random random = new Random(choices);
    for (int step = 0; step < operations.size(); step++) {
      try {
        play.run(operations.get(step), random);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("step " + step + ", " + operations.get(step), e);
      }
    }
    play.end();
  }

  @Provide
  Arbitrary<List<Play.Operation>> operations() {
    return Arbitraries.frequency(
            Stream.of(Play.Operation.values())
                .map(operation -> Tuple.of(operation.weight, operation))
                .toList())
        .list()
        .ofSize(120);
  }
}
