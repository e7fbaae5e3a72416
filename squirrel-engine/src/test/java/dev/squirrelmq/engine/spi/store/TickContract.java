package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.MovableClock.START;
import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Page;
import dev.squirrelmq.Source;
import dev.squirrelmq.Source.Missed;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.WebhookVerification;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The ticks of schedule sources. A tick is written as its seconds since the clock's start. */
public abstract class TickContract extends RiggedContract {
  @Test
  void eachTickIsPublishedOnceAcrossEditsRestartsAndAClockThatStepsBack() {
    schedule("job", 10, Missed.NONE);
    move(10);
    move(10);
    rig.move(Duration.ofSeconds(-15));
    schedule("job", 5, Missed.NONE);
    squirrel.sources().pause("job");
    squirrel.sources().resume("job");
    restartAfter(0);
    move(20);

    assertThat(ticks("job")).containsExactly(10L, 20L, 25L);
  }

  @Test
  void afterAnOutageMissedDecides() {
    for (Missed missed : Missed.values()) {
      schedule(missed.name(), 1, missed);
    }
    restartAfter(3);
    move(1);

    assertThat(ticks("ALL")).containsExactly(1L, 2L, 3L, 4L);
    assertThat(ticks("ONE")).containsExactly(3L, 4L);
    assertThat(ticks("NONE")).containsExactly(4L);
  }

  @Test
  void ticksThatAreALittleLateAreNoOutage() {
    schedule("job", 1, Missed.NONE);
    move(3);
    move(60);

    assertThat(ticks("job")).containsExactly(1L, 2L, 3L);
  }

  @Test
  void afterALongOutageTheLatestTicksAreMadeUpFor() {
    schedule("all", 1, Missed.ALL);
    schedule("one", 1, Missed.ONE);
    long year = Duration.ofDays(365).toSeconds();
    restartAfter(year);

    assertThat(ticks("all"))
        .containsExactlyElementsOf(
            LongStream.rangeClosed(year - Limits.MISSED_TICKS + 1, year).boxed().toList());
    assertThat(ticks("one")).containsExactly(year);
  }

  @Test
  void aPausedScheduleStaysPausedPublishesOnlyWhenRunAndMakesUpForNothing() {
    schedule("job", 10, Missed.ALL);
    assertThat(squirrel.sources().pause("job").next()).isEmpty();
    assertThat(schedule("job", 20, Missed.ALL).paused()).isTrue();
    restartAfter(45);
    squirrel.sources().run("job");
    assertThat(squirrel.sources().resume("job").next())
        .hasSize(5)
        .startsWith(START.plusSeconds(60));
    move(15);

    assertThat(ticks("job")).containsExactly(45L, 60L);
  }

  @Test
  void aTickWhoseCommitWasUncertainIsNotPublishedAgain() {
    schedule("job", 10, Missed.ALL);
    AtomicBoolean failed = new AtomicBoolean();
    long tick = START.plusSeconds(10).toEpochMilli();
    rig.writing =
        (store, work) -> {
          Object result = store.write(work);
          if (nextTick() > tick && !failed.getAndSet(true)) {
            throw new IllegalStateException("the reply to the commit is lost, as the test wants");
          }
          return result;
        };
    move(10);
    move(10);

    assertThat(failed).isTrue();
    assertThat(ticks("job")).containsExactly(10L, 20L);
  }

  @Test
  void ticksWaitWhileTheAppIsPastItsLimit() {
    squirrel.apps().put(App.DEFAULT, new App.Settings(null, 2L, null, null));
    squirrel
        .subscriptions()
        .put("all", SubscriptionSettings.builder(TargetSettings.pull(), "#").build());
    schedule("job", 1, Missed.ALL);
    rig.move(Duration.ofSeconds(4));
    eventually(() -> assertThat(ticks("job")).containsExactly(1L, 2L));

    squirrel.apps().put(App.DEFAULT, App.Settings.UNLIMITED);
    move(1);

    assertThat(ticks("job")).containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void aScheduleThatIsDeletedOrChangesItsTypeTicksNoMore() {
    List.of("deleted", "changed", "kept").forEach(name -> schedule(name, 10, Missed.ALL));
    squirrel.sources().delete("deleted");
    squirrel.sources().put("changed", new Source.Webhook("changed", WebhookVerification.path()));
    move(10);

    assertThat(ticks("kept")).containsExactly(10L);
    assertThat(ticks("deleted")).isEmpty();
    assertThat(ticks("changed")).isEmpty();
  }

  @Test
  void everyNodeOfAClusterTriesATickAndOnePublishesIt() {
    for (int i = 0; i < 25; i++) {
      schedule("job" + i, 1, Missed.ALL);
    }
    // A store without a cluster has one node, which must get through as many schedules.
    try (Rig other = rig.store().cluster().isPresent() ? new Rig(database) : null) {
      for (int second = 0; second < 3; second++) {
        if (other != null) {
          other.move(Duration.ofSeconds(1));
        }
        move(1);
      }
    }

    for (int i = 0; i < 25; i++) {
      assertThat(ticks("job" + i)).containsExactly(1L, 2L, 3L);
    }
  }

  private Source schedule(String name, int everySeconds, Missed missed) {
    return squirrel
        .sources()
        .put(
            name,
            new Source.Schedule(Integer.toString(everySeconds), "UTC", name).withMissed(missed));
  }

  private void restartAfter(long seconds) {
    rig.restartAfter(Duration.ofSeconds(seconds));
    squirrel = rig.engine().admin(App.DEFAULT);
    move(0);
  }

  /** Moves the clock, and waits until no tick is due. */
  private void move(long seconds) {
    rig.move(Duration.ofSeconds(seconds));
    eventually(() -> assertThat(nextTick()).isGreaterThan(rig.clock.millis()));
  }

  private long nextTick() {
    return rig.store().read(tables -> tables.sources().nextTick(AppRow.DEFAULT_ID));
  }

  /** In the order of their messages' ids. */
  private List<Long> ticks(String topic) {
    return Page.all(paging -> squirrel.messages().list(MessageQuery.ALL, paging)).stream()
        .filter(message -> message.topic().equals(topic))
        .sorted(Comparator.comparingLong(message -> Long.parseLong(message.id())))
        .map(message -> Instant.parse(message.headers().get(Source.Schedule.SCHEDULED_FOR)))
        .map(tick -> Duration.between(START, tick).toSeconds())
        .toList();
  }
}
