package dev.example;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.squirrelmq.Source;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.test.Recording;
import dev.squirrelmq.test.TestNode;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TestNodeTest {
  @RegisterExtension static final TestNode node = TestNode.start();

  record Timeout(@JsonProperty("seat_number") String seat) {}

  @Test
  void aDelayedMessageArrivesAsTheApplicationsJacksonWroteIt() {
    Recording timeouts = node.record("timeout");
    node.squirrel().publish("timeout", new Timeout("12A"), m -> m.delay(Duration.ofMinutes(30)));

    node.advance(Duration.ofMinutes(30));

    assertThat(timeouts.next().body().asText()).isEqualTo("{\"seat_number\":\"12A\"}");
  }

  @Test
  void theClientWritesAndReadsSettingsWithTheApplicationsJackson() {
    var rule = new TargetSettings.SuccessWhen("/code", Arrays.asList(0, "ok", null));
    var target = new TargetSettings.Http(node.url() + "/unused", null, null, null, rule);
    var settings = SubscriptionSettings.builder(target, "unused").build();

    try (SquirrelClient client = SquirrelClient.builder(node.url(), node.adminToken()).build()) {
      client.subscriptions().put("hook", settings);

      assertThat(client.subscriptions().get("hook").settings().target()).isEqualTo(target);

      var schedule = new Source.Schedule("@yearly", "UTC", "unused").withData("{\"yuan\":100.50}");
      assertThat(client.sources().put("unused", schedule).settings()).isEqualTo(schedule);
    }
  }
}
