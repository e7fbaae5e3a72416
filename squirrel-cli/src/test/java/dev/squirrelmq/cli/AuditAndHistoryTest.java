package dev.squirrelmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import org.junit.jupiter.api.Test;

/** These commands go through the remote client and the HTTP API, so this covers those too. */
class AuditAndHistoryTest extends OnANode {
  @Test
  void auditSaysWhoChangedWhat() {
    subscribe("work", "t");
    String token = shell.json("keys", "put", "ops", "--role", "owner").get("token").asText();
    shell.with("SQUIRREL_TOKEN", token).ok("subscriptions", "pause", "work");
    squirrel
        .subscriptions()
        .put(
            "work",
            SubscriptionSettings.builder(TargetSettings.pull(), "t")
                .description("订单\u001b[2J")
                .build());

    assertThat(shell.ok("audit", "--kind", "subscription", "--name", "work").lines().skip(1))
        .map(line -> line.replaceFirst("\\S+ +", "").replaceAll(" +", " "))
        .containsExactly(
            "admin update subscription work description: \"订单\\u001B[2J\"",
            "ops pause subscription work paused: false -> true",
            "admin create subscription work -");
    JsonNode byOps =
        shell.json(
            "audit",
            "--actor",
            "ops",
            "--from",
            "2020-01-01T00:00:00Z",
            "--to",
            "9999-01-01T00:00:00Z");
    assertThat(byOps).hasSize(1);
    assertThat(byOps.at("/0/changes")).hasToString("{\"paused\":{\"from\":false,\"to\":true}}");
    assertThat(shell.fails(2, "audit", "--kind", "topic")).contains("subscription");
  }

  @Test
  void historyShowsWhatHasJustHappened() {
    subscribe("work", "t");
    squirrel.publish("t", "x");
    squirrel.publish("unheard", "x");

    assertThat(published(shell.json("history"))).isEqualTo(2);
    assertThat(published(shell.json("history", "--subscription", "work", "--step", "5m")))
        .isEqualTo(1);
    assertThat(shell.ok("history", "--step", "1h"))
        .startsWith("AT")
        .contains("PENDING")
        .endsWith(" 1\n");
    assertThat(shell.fails(2, "history", "--step", "30s")).contains("step", "1m");
    assertThat(shell.fails(2, "history", "--from", "2020-01-01T00:00:00Z", "--step", "1m"))
        .contains("longer step");
    assertThat(shell.fails(4, "history", "--subscription", "nobody")).contains("nobody");
  }

  private static long published(JsonNode intervals) {
    return intervals.valueStream().mapToLong(interval -> interval.get("published").asLong()).sum();
  }
}
