package dev.example;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.squirrelmq.test.Recording;
import dev.squirrelmq.test.TestNode;
import java.time.Duration;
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
}
