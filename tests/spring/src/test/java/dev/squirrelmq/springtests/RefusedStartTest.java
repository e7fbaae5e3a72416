package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.SquirrelListener;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.web.bind.annotation.PostMapping;

/** Each mistake stops the start, with its cause and its remedy. */
public class RefusedStartTest {
  /** What the user reads. Boot's own report of the failure is kept out of the build's log. */
  public static String refusalOf(Application application) {
    Throwable failure =
        catchThrowable(
            () -> application.set("logging.level.org.springframework.boot", "off").start().close());
    assertThat(failure).isNotNull();
    return NestedExceptionUtils.getMostSpecificCause(failure).getMessage();
  }

  @Test
  void withNeitherAUrlNorTheServerItSaysWhatToAdd() {
    Application bare =
        Application.of().classLoader(new FilteredClassLoader("dev.squirrelmq.server"));

    assertThat(refusalOf(bare))
        .contains("squirrel.url", "squirrel.token", "dev.squirrelmq:squirrel-server");
  }

  @Test
  void aUrlNeedsAToken() {
    assertThat(refusalOf(Application.of().set("squirrel.url", Application.node().url())))
        .contains("squirrel.token is not");
  }

  @Test
  void aWrongTokenIsRefusedAndNotShown() {
    Application application =
        Application.of(LifecycleTest.Versioned.class)
            .standalone(Application.node().url(), "not-a-real-token");

    assertThat(refusalOf(application))
        .contains("Versioned.listen", "Squirrel refused")
        .doesNotContain("not-a-real-token");
  }

  @Test
  void aWrongAttributeIsNamedWithItsMethod() {
    assertThat(refusalOf(Application.of(LifecycleTest.Slow.class).standalone().set("lease", "30")))
        .contains("Slow.work", "lease \"30\" must be a duration with a unit");
    assertThat(refusalOf(Application.of(Backwards.class).standalone()))
        .contains("Backwards.listen", "concurrency");
  }

  @Test
  void twoMethodsCannotShareASubscription() {
    assertThat(refusalOf(Application.of(Twins.class).standalone()))
        .contains("Twins.first", "Twins.second", "only some");
  }

  @Test
  void aListenerThatReturnsBeforeItsWorkIsDoneMustAcknowledgeByHand() {
    assertThat(refusalOf(Application.of(Early.class).standalone()))
        .contains("Early.listen", "Acknowledgement");
  }

  @Test
  void anIdempotentMethodNeedsAnInboxAndMustReceiveMessages() {
    assertThat(refusalOf(Application.of(Hook.class).standalone()))
        .contains("no inbox", "DataSource or Redis");
    assertThat(refusalOf(Application.of(Service.class).standalone()))
        .contains("Service.work cannot be @Idempotent");
  }

  @Test
  void anIdempotentControllerNeedsItsPushesVerified() {
    assertThat(refusalOf(Application.of(Hook.class).standalone().web()))
        .contains("Hook.receive", "squirrel.push.paths", "squirrel.push.subscriptions");
  }

  @Test
  void guardedPathsNeedSomethingToCheckAgainst() {
    assertThat(
            refusalOf(Application.of().standalone().web().set("squirrel.push.paths", "/hooks/**")))
        .contains("squirrel.push.secrets");
  }

  @Test
  void aBrokerUrlThatCannotBeReadIsNotShown() {
    Application application =
        Application.of(LifecycleTest.Versioned.class)
            .standalone()
            .set("squirrel.mq", "rabbitmq")
            .set("squirrel.rabbitmq.url", "amqp://me:se cret@127.0.0.1");

    assertThat(refusalOf(application)).contains("squirrel.rabbitmq.url").doesNotContain("cret");
  }

  static class Backwards {
    @SquirrelListener(subscription = "s", topics = "t", concurrency = "10-1")
    void listen() {}
  }

  static class Twins {
    @SquirrelListener(subscription = "s", topics = "a")
    void first() {}

    @SquirrelListener(subscription = "s", topics = "b")
    void second() {}
  }

  static class Early {
    @SquirrelListener(subscription = "s", topics = "t")
    CompletableFuture<Void> listen() {
      return new CompletableFuture<>();
    }
  }

  static class Hook {
    @Idempotent
    @PostMapping("/hook")
    void receive() {}
  }

  static class Service {
    @Idempotent
    void work() {}
  }
}
