package dev.squirrelmq.engine.delivery;

import static dev.squirrelmq.engine.delivery.DispatchSimulation.DELIVERED;
import static dev.squirrelmq.engine.delivery.DispatchSimulation.DOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class DispatchMachineTest {
  private static final List<Outcome> RARE_OUTCOMES =
      List.of(
          new Outcome.Failed(Outcome.Kind.REFUSED, "500"),
          new Outcome.Unavailable("away"),
          new Outcome.Recalled(),
          new Outcome.Gone("410"));

  /** The simulation checks each attempt on the way. */
  @Property(tries = 500)
  void whateverHappensNothingWrongIsSentAndAllThatIsOwedArrives(
      @ForAll("histories") List<Step> history, @ForAll @IntRange(min = 1, max = 6) int slots) {
    DispatchSimulation world = new DispatchSimulation(slots, null);
    history.forEach(step -> step.takeIn(world));

    world.deliverAll();

    assertThat(world.store).isEmpty();
    assertThat(world.budget.free()).isEqualTo(DispatchSimulation.MEMORY);
  }

  @Property(tries = 300)
  void theSameHoldsForBatches(
      @ForAll("histories") List<Step> history, @ForAll @IntRange(min = 1, max = 5) int max) {
    DispatchSimulation world = new DispatchSimulation(2, null, batch(max));
    history.forEach(step -> step.takeIn(world));

    world.deliverAll();

    assertThat(world.store).isEmpty();
    assertThat(world.budget.free()).isEqualTo(DispatchSimulation.MEMORY);
  }

  @Example
  void aBacklogIsReadFromWhereTheLastReadEnded() {
    DispatchSimulation world = new DispatchSimulation(1, null);
    IntStream.range(0, 300).forEach(i -> world.publish(null, 1));

    world.deliverAll();

    assertThat(world.sent).hasSize(300).isSorted();
    assertThat(world.readsFrom).hasSizeGreaterThan(1).isSorted().doesNotHaveDuplicates();
  }

  @Example
  void aBatchGoesWhenItIsFullOrItsWaitIsOver() {
    DispatchSimulation world = new DispatchSimulation(4, null, batch(3));
    IntStream.range(0, 5).forEach(i -> world.publish(null, 1));
    world.pass(49);
    assertThat(world.requests).map(List::size).containsExactly(3);

    world.pass(1);

    assertThat(world.requests).map(List::size).containsExactly(3, 2);
  }

  @Example
  void aBatchThatIsFullByItsBytesDoesNotWait() {
    DispatchSimulation world = new DispatchSimulation(4, null, batch(100));

    world.publish(null, 600_000);

    assertThat(world.requests).hasSize(1);
  }

  @Example
  void underARateLimitABatchIsFilledFromTheBacklogAndDoesNotWait() {
    DispatchSimulation world =
        new DispatchSimulation(4, 4.0, new TargetSettings.Batch(100, Duration.ofMinutes(1)));
    IntStream.range(0, 12).forEach(i -> world.publish(null, 1));
    world.discard(5);

    world.finishRead(true);
    world.pass(1000);

    assertThat(world.requests).map(List::size).containsExactly(4, 4);
  }

  @Example
  void oneFailedBatchDoesNotOpenTheCircuitAndCostsEachDeliveryAnAttempt() {
    DispatchSimulation world = new DispatchSimulation(1, null, batch(30));
    IntStream.range(0, 30).forEach(i -> world.publish(null, 1));

    world.reply(0, DOWN);
    world.storeOutcomes();

    assertThat(world.backingOff).isFalse();
    assertThat(world.store.values()).hasSize(30).allMatch(row -> row.tries().attempts() == 1);
  }

  private static TargetSettings.Batch batch(int max) {
    return new TargetSettings.Batch(max, Duration.ofMillis(50));
  }

  @Property(tries = 200)
  void theSameHoldsFromAnOpenCircuit(@ForAll("histories") List<Step> history) {
    DispatchSimulation world = backingOff(3);
    history.forEach(step -> step.takeIn(world));

    world.deliverAll();

    assertThat(world.store).isEmpty();
    assertThat(world.budget.free()).isEqualTo(DispatchSimulation.MEMORY);
  }

  @Property(tries = 200)
  void theRateIsNeverExceeded(
      @ForAll("histories") List<Step> history, @ForAll @IntRange(min = 1, max = 50) int rate) {
    DispatchSimulation world = new DispatchSimulation(6, (double) rate);
    for (Step step : history) {
      step.takeIn(world);
      long allowed =
          1 + rate * (world.millis() + TimeUnit.NANOSECONDS.toMillis(RateLimiter.SLACK)) / 1000;
      assertThat((long) world.sent.size()).isLessThanOrEqualTo(allowed);
    }
    world.deliverAll();
    assertThat(world.store).isEmpty();
  }

  @Property(tries = 200)
  void deliveriesGoInTheOrderOfTheirCommitsWhileNothingFails(
      @ForAll("histories") List<Step> history) {
    DispatchSimulation world = new DispatchSimulation(2, null);
    List<Action> harmless =
        List.of(Action.PUBLISH, Action.SUCCEED, Action.STORE, Action.FINISH_READ, Action.PASS_TIME);
    history.stream()
        .filter(step -> harmless.contains(step.action()))
        .forEach(step -> step.takeIn(world));

    world.deliverAll();

    assertThat(world.sent).isSorted().doesNotHaveDuplicates();
  }

  @Example
  void anOpenCircuitSendsSingleProbesThatCostNoAttempt() {
    DispatchSimulation world = backingOff(4);
    world.sent.clear();
    for (int second = 0; second < 120; second++) {
      world.pass(1000);
      world.finishRead(true);
      assertThat(world.inFlight).hasSizeLessThan(2);
      world.reply(0, DOWN);
      world.storeOutcomes();
    }

    // After 1, 3, 7, 15, 31, 61 and 91 seconds.
    assertThat(world.sent).hasSize(7);
    assertThat(world.store.values()).allMatch(row -> row.tries().attempts() == 1);
  }

  @Example
  void aProbeThatIsDiscardedWhileItIsReadGivesWayToTheNextAtOnce() {
    DispatchSimulation world = backingOff(1);
    world.pass(1000);
    long first = world.store.firstKey();
    world.discard(first);

    world.finishRead(true);
    world.finishRead(true);

    assertThat(world.inFlight).map(row -> row.key().messageId()).containsExactly(first + 1);
  }

  @Example
  void aDeliveryThatIsWithdrawnAndOfferedAgainDuringOneReadIsSent() {
    DispatchSimulation world = new DispatchSimulation(1, null);
    world.on(new DispatchEvent.Due(0));
    long id = world.publish(null, 1);

    world.screenAgain(id);
    world.deliverAll();

    assertThat(world.sent).containsExactly(id);
  }

  @Example
  void aDeliveryThatWaitsForADiscardedAttemptOfItsKeyHoldsUpNoOther() {
    DispatchSimulation world = new DispatchSimulation(3, 1.0);
    long discarded = world.publish("k", 1);
    world.discard(discarded);
    world.on(new DispatchEvent.Due(0));
    long next = world.publish("k", 1);
    long other = world.publish(null, 1);
    world.pass(1000);

    IntStream.range(0, 3).forEach(i -> world.finishRead(true));

    assertThat(world.sent).containsExactly(discarded, other);
    world.deliverAll();
    assertThat(world.sent).containsExactly(discarded, other, next);
  }

  @Example
  void aNewOwnerCarriesOnWithTheStoredBackOff() {
    DispatchSimulation world = new DispatchSimulation(4, null);
    world.on(new DispatchEvent.StoredHealthSeen(true));
    IntStream.range(0, 4).forEach(i -> world.publish(null, 1));

    world.pass(1000);
    world.finishRead(true);

    assertThat(world.inFlight).hasSize(1);
  }

  @Example
  void aStoredBackOffIsCorrectedOnceTheReceiverHasAnswered() {
    DispatchSimulation world = new DispatchSimulation(4, null);
    world.backingOff = true;
    world.publish(null, 1);
    world.reply(0, DELIVERED);

    world.on(new DispatchEvent.StoredHealthSeen(true));
    world.finishRead(true);
    IntStream.range(0, 4).forEach(i -> world.publish(null, 1));

    assertThat(world.backingOff).isFalse();
    assertThat(world.inFlight).hasSize(4);
  }

  @Provide
  Arbitrary<List<Step>> histories() {
    // Half of all steps are common actions, so that histories make progress.
    List<Action> common =
        List.of(Action.PUBLISH, Action.SUCCEED, Action.STORE, Action.FINISH_READ, Action.PASS_TIME);
    Arbitrary<Action> action =
        Arbitraries.oneOf(Arbitraries.of(Action.class), Arbitraries.of(common));
    return Combinators.combine(action, Arbitraries.integers().between(0, 99))
        .as(Step::new)
        .list()
        .ofMinSize(20)
        .ofMaxSize(200);
  }

  private static DispatchSimulation backingOff(int slots) {
    DispatchSimulation world = new DispatchSimulation(slots, null);
    for (int i = 0; i < CircuitBreaker.FAILURES_TO_OPEN; i++) {
      world.publish(null, 1);
      world.reply(0, DOWN);
      world.storeOutcomes();
    }
    assertThat(world.backingOff).isTrue();
    return world;
  }

  enum Action {
    PUBLISH,
    PUBLISH_IN_ORDER,
    SUCCEED,
    FIND_DOWN,
    FAIL_OTHERWISE,
    STORE,
    FINISH_READ,
    FAIL_READ,
    PASS_TIME,
    DISCARD,
    SCREEN_AGAIN,
    HOLD_BACK,
    END_TRANSACTION,
    CONFIGURE,
    SUSPEND_OR_RESUME,
    SWEEP,
    INVALIDATE
  }

  /** The number picks the action's details. */
  record Step(Action action, int number) {
    void takeIn(DispatchSimulation world) {
      switch (action) {
        case PUBLISH -> world.publish(null, number % 10 == 9 ? 300_000 : 100);
        case PUBLISH_IN_ORDER -> world.publish("key" + number % 2, 100);
        case SUCCEED -> world.reply(number, DELIVERED);
        case FIND_DOWN -> world.reply(number, DOWN);
        case FAIL_OTHERWISE ->
            world.reply(number, RARE_OUTCOMES.get(number % RARE_OUTCOMES.size()));
        case STORE -> world.storeOutcomes();
        case FINISH_READ -> world.finishRead(true);
        case FAIL_READ -> world.finishRead(false);
        case PASS_TIME -> world.pass((long) number * number);
        case DISCARD -> world.discard(oneOfTheOldest(world));
        case SCREEN_AGAIN -> world.screenAgain(oneOfTheOldest(world));
        case HOLD_BACK -> world.holdBack(oneOfTheOldest(world));
        case END_TRANSACTION -> world.endTransaction(number % 2 == 0);
        case CONFIGURE -> world.configure(number % 5 != 4, 1 + number % 6);
        case SUSPEND_OR_RESUME -> world.suspend(number % 5 == 4);
        case SWEEP -> world.on(new DispatchEvent.StoredHealthSeen(number % 2 == 1));
        case INVALIDATE -> world.on(new DispatchEvent.Invalidated(number % 2 == 1));
      }
    }

    private long oneOfTheOldest(DispatchSimulation world) {
      return world.store.keySet().stream().skip(number % 4).findFirst().orElse(0L);
    }
  }
}
