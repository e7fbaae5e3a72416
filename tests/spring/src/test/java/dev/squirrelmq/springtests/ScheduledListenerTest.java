package dev.squirrelmq.springtests;

import static dev.squirrelmq.springtests.RefusedStartTest.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Message;
import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.SquirrelListener;
import org.junit.jupiter.api.Test;

class ScheduledListenerTest {
  @Test
  void aLaterStartChangesTheCronAndKeepsWhatAnOperatorHasSet() {
    String owner = Application.newOwner(Application.node());
    String name = "shop.Nightly.reconcile";
    try (var first = shop(owner, "0 2 1 1,7 *").start()) {
      Sources sources = first.getBean(Squirrel.class).sources();
      sources.update(name, settings -> ((Source.Schedule) settings).withData("[1]"));
      sources.pause(name);
    }
    try (var second = shop(owner, "0 3 1 7 *").start()) {
      Sources sources = second.getBean(Squirrel.class).sources();
      String id = sources.run(name).id();

      assertThat(second.getBean(Calls.class).await("tick", 1)).containsExactly(id);
      assertThat(sources.get(name).paused()).isTrue();
      assertThat(sources.get(name).settings())
          .isEqualTo(
              new Source.Schedule("0 3 1 7 *", "Asia/Shanghai", "schedule." + name)
                  .withData("[1]"));
    }
  }

  @Test
  void aJobNeedsNoParameterAndRunsAtItsTick() {
    String owner = Application.newOwner(Application.node());
    try (var shop =
        Application.of(Often.class).standalone(Application.node().url(), owner).start()) {
      assertThat(shop.getBean(Calls.class).await("often", 1)).isNotEmpty();
      shop.getBean(Squirrel.class).sources().pause("often");
    }
  }

  @Test
  void aWrongCronOrAMissingZoneStopsTheStart() {
    assertThat(refusalOf(Application.of(Nightly.class).standalone().set("cron", "0 25 * * *")))
        .contains("Nightly.reconcile", "cron \"0 25 * * *\" is not valid");
    assertThat(refusalOf(Application.of(Nowhere.class).standalone()))
        .contains("Nowhere.run", "needs a zone");
  }

  private static Application shop(String token, String cron) {
    return Application.of(Nightly.class)
        .standalone(Application.node().url(), token)
        .set("spring.application.name", "shop")
        .set("cron", cron);
  }

  record Nightly(Calls calls) {
    @SquirrelListener(cron = "${cron}", zone = "Asia/Shanghai")
    void reconcile(Message tick) {
      calls.add("tick", tick.id());
    }
  }

  record Often(Calls calls) {
    @SquirrelListener(subscription = "often", cron = "* * * * * *", zone = "UTC")
    void run() {
      calls.add("often", "ran");
    }
  }

  static class Nowhere {
    @SquirrelListener(cron = "@daily")
    void run() {}
  }
}
