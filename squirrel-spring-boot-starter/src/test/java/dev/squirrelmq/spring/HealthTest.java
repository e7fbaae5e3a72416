package dev.squirrelmq.spring;

import static dev.squirrelmq.spring.Applications.bare;
import static dev.squirrelmq.spring.Applications.merged;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.server.Node;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

class HealthTest {
  @Test
  void aNodeThatNeverAnswersIsShownAndLeavesTheServiceUp() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      remote("http://127.0.0.1:" + silent.getLocalPort(), "token")
          .run(
              context -> {
                Health health = health(context);
                assertThat(health.getStatus()).isEqualTo(Status.UP);
                assertThat(health.getDetails())
                    .containsEntry("reachable", false)
                    .containsEntry("error", "no answer from Squirrel within 500 ms");
              });
    }
  }

  @Test
  void aServiceWithListenersStaysUpWhenItsNodeStops(@TempDir Path folder) {
    Node node = start(folder);
    remote(node.url(), node.adminToken())
        .withPropertyValues("squirrel.retry-for=0s")
        .withBean(AutoConfigurationTest.Credit.class)
        .run(
            context -> {
              node.close();

              Health health =
                  await()
                      .atMost(Duration.ofMinutes(1))
                      .until(
                          () -> health(context), now -> now.getDetails().containsKey("listeners"));
              assertThat(health.getStatus()).isEqualTo(Status.UP);
              assertThat(health.getDetails()).containsEntry("reachable", false);
            });
  }

  @Test
  void aRefusedTokenTakesTheServiceDown(@TempDir Path folder) {
    try (Node node = start(folder)) {
      remote(node.url(), "wrong")
          .run(context -> assertThat(awaitDown(context)).containsEntry("reachable", true));
    }
  }

  @Test
  void soDoesAListenerWhoseSubscriptionIsGone(@TempDir Path folder) {
    merged(folder)
        .withBean(AutoConfigurationTest.Credit.class)
        .run(
            context -> {
              context.getBean(Squirrel.class).subscriptions().delete("credit", true, null);

              assertThat(awaitDown(context)).containsKey("listeners");
            });
  }

  @Test
  void aDisabledSquirrelSaysSo() {
    bare()
        .withPropertyValues("squirrel.enabled=false")
        .run(
            context ->
                assertThat(health(context))
                    .isEqualTo(Health.up().withDetail("mode", "disabled").build()));
  }

  private static Node start(Path folder) {
    return Node.builder(Map.of("squirrel.data-dir", folder.toString(), "squirrel.port", "0"))
        .start();
  }

  private static ApplicationContextRunner remote(String url, String token) {
    return bare().withPropertyValues("squirrel.url=" + url, "squirrel.token=" + token);
  }

  private static Map<String, Object> awaitDown(ApplicationContext context) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> health(context), now -> now.getStatus().equals(Status.DOWN))
        .getDetails();
  }

  private static Health health(ApplicationContext context) {
    return Objects.requireNonNull(context.getBean(HealthIndicator.class).health());
  }
}
