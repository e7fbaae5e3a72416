package dev.squirrelmq.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.MessageState;
import dev.squirrelmq.Published;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TicketTimeoutTest {
  @RegisterExtension static final TestNode node = TestNode.start();

  @Test
  void anUnpaidTicketTimesOutAfterThirtyMinutes() {
    Recording timeouts = node.record("ticket.timeout");
    Published timeout =
        node.squirrel().publish("ticket.timeout", "12A", m -> m.delay(Duration.ofMinutes(30)));

    node.advance(Duration.ofMinutes(20));
    assertThat(node.squirrel().messages().trace(timeout.id()).state())
        .isEqualTo(MessageState.SCHEDULED);

    node.advance(Duration.ofMinutes(10));
    assertThat(timeouts.next().body().asText()).isEqualTo("12A");
  }
}
