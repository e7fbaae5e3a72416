package dev.squirrelmq.springtests;

import static dev.squirrelmq.DeliveryState.DELIVERED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.support.TransactionTemplate;

/** Instances that come and go, and a node that does. */
class LifecycleTest {
  private final String token = Application.newOwner(Application.node());

  @Test
  void anOldInstanceKeepsANewerOnesTopicsAndAnOperatorsSettings() {
    instance(Versioned.class).set("topic", "new").start().close();
    new Api(Application.node().url())
        .token(token)
        .patch("/v1/subscriptions/versioned", Api.json("{retry: {maxAttempts: 99}}"))
        .ok();

    try (var old = instance(Versioned.class).start()) {
      SubscriptionSettings settings =
          old.getBean(Squirrel.class).subscriptions().get("versioned").settings();

      assertThat(settings.topics()).containsExactlyInAnyOrder("old", "new");
      assertThat(settings.retry().maxAttempts()).isEqualTo(99);
    }
  }

  @Test
  void aBroadcastReachesEveryInstanceAndItsSubscriptionEndsWithTheInstance() {
    try (var first = instance(Cache.class).start()) {
      Squirrel squirrel = first.getBean(Squirrel.class);
      try (var second =
          instance(Cache.class).set("spring.main.lazy-initialization", true).start()) {
        squirrel.publish("evict", "key");

        assertThat(first.getBean(Calls.class).await("evict", 1)).containsExactly("key");
        assertThat(second.getBean(Calls.class).await("evict", 1)).containsExactly("key");
      }
      List<String> left = squirrel.subscriptions().matching("evict", null);
      assertThat(left).hasSize(1);
      assertThat(squirrel.subscriptions().get(left.get(0)).settings().expiresAfterIdle())
          .hasMinutes(10);

      squirrel.subscriptions().delete(left.get(0), true, null);
      Wait.until(() -> squirrel.subscriptions().matching("evict", null), left::equals);
    }
  }

  @Test
  void aShutdownFinishesTheRunningCallAndReleasesTheRest() {
    checkHandOver(() -> instance(Slow.class));
  }

  static void checkHandOver(Supplier<Application> slow) {
    ConfigurableApplicationContext leaving =
        slow.get().set("squirrel.listener.shutdown-timeout", "2m").start();
    Calls calls = leaving.getBean(Calls.class);
    List<Published> sent =
        leaving
            .getBean(Squirrel.class)
            .publishAll(
                Collections.nCopies(4, Envelope.builder("slow", Body.text("text")).build()));
    calls.await("slow", 1);
    CompletableFuture<Void> closed = CompletableFuture.runAsync(leaving::close);

    try (var staying = slow.get().start()) {
      Running next = Running.of(staying);
      next.calls().open("slow");
      next.calls().await("slow", 3);
      calls.open("slow");
      closed.join();

      assertThat(sent)
          .allSatisfy(message -> assertThat(next.await(DELIVERED, message).attempts()).hasSize(1));
      assertThat(calls.of("slow")).hasSize(1);
    }
  }

  @Test
  void aCallThatOutlastsItsLeaseKeepsItsMessage() {
    try (var context = instance(Slow.class).set("lease", "4s").start()) {
      Running app = Running.of(context);
      Published sent = app.squirrel().publish("slow", "text");
      app.calls().await("slow", 1);

      Inlet.Request pastTheLease =
          new Inlet.Request(1, Duration.ofSeconds(5), Duration.ofSeconds(1));
      assertThat(app.squirrel().inlet("slow").pull(pastTheLease).join()).isEmpty();
      app.calls().open("slow");

      assertThat(app.await(DELIVERED, sent).attempts()).hasSize(1);
    }
  }

  @Test
  void aMessageThatIsPublishedDuringTheStartReachesTheApplicationsListeners() {
    try (var context = instance(Eager.class, Versioned.class, Hidden.class).start()) {
      context.getBean(Squirrel.class).publish("hidden", "text");

      assertThat(context.getBean(Calls.class).await("versioned", 1))
          .containsExactly("at the start");
      assertThat(context.getBean(Calls.class).await("hidden", 1)).containsExactly("text");
    }
  }

  @Test
  void anApplicationStartsAndCommitsWhileSquirrelIsDownAndItsSuccessorCatchesUp() {
    Database database = Application.h2();
    try (TcpProxy network = TcpProxy.to(Application.node().port())) {
      network.down();
      Supplier<Application> service =
          () ->
              Application.of(Versioned.class)
                  .standalone(network.url(), token)
                  .jdbc(database)
                  .set("squirrel.retry-for", "100ms");
      try (var first = service.get().start()) {
        Squirrel squirrel = first.getBean(Squirrel.class);
        TransactionTemplate transaction = first.getBean(TransactionTemplate.class);
        transaction.executeWithoutResult(status -> squirrel.publish("old", "kept"));
        transaction.setReadOnly(true);
        transaction.executeWithoutResult(status -> squirrel.publish("old", "read-only"));
      }

      try (var second = service.get().web().with("actuator").start()) {
        Running app = Running.of(second);
        var health =
            new Api(app.url())
                .get("/actuator/health")
                .expect(200)
                .json()
                .at("/components/squirrel/details");
        assertThat(health.at("/reachable").asText()).isEqualTo("false");
        assertThat(health.at("/listeners/versioned").asText()).contains("not declared");
        assertThat(health.at("/outbox/waiting").asInt()).isEqualTo(2);

        network.restore();

        assertThat(app.calls().await("versioned", 2))
            .containsExactlyInAnyOrder("kept", "read-only");
        Wait.until(
            () -> new Api(app.url()).get("/actuator/health").expect(200).json(),
            now -> now.at("/components/squirrel/details/reachable").asBoolean());
      }
    }
  }

  private Application instance(Class<?>... beans) {
    return Application.of(beans).standalone(Application.node().url(), token);
  }

  record Versioned(Calls calls) {
    @SquirrelListener(subscription = "versioned", topics = "${topic:old}", maxAttempts = "3")
    void listen(String text) {
      calls.add("versioned", text);
    }
  }

  record Cache(Calls calls) {
    @SquirrelListener(subscription = "cache", topics = "evict", broadcast = true)
    void evict(String key) {
      calls.add("evict", key);
    }
  }

  record Slow(Calls calls) {
    @SquirrelListener(
        subscription = "slow",
        topics = "slow",
        prefetch = "3",
        lease = "${lease:1h}",
        initialDelay = "0s")
    void work(String text) throws InterruptedException {
      calls.add("slow", text);
      calls.pass("slow");
    }
  }

  record Eager(Squirrel squirrel) {
    @PostConstruct
    void announce() {
      squirrel.publish("old", "at the start");
    }
  }

  /** A listener that its bean's declared type does not show. */
  static class Hidden {
    @Bean
    Consumer<String> hidden(Calls calls) {
      return new Consumer<>() {
        @Override
        @SquirrelListener(subscription = "hidden", topics = "hidden")
        public void accept(String text) {
          calls.add("hidden", text);
        }
      };
    }
  }
}
