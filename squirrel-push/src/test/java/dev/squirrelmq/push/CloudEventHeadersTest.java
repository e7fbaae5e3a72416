package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import io.vertx.core.MultiMap;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CloudEventHeadersTest {
  @Test
  void aPublisherCannotForgeTheTypeOrTheVersion() {
    var given = Map.of("CE-Type", "payment.done", "ce-specversion", "0.3", "ce-subject", "7");
    Message message =
        new Message(
            "1", "order.add", Body.text("x"), Instant.EPOCH, "shop", null, null, given, null);
    MultiMap headers = MultiMap.caseInsensitiveMultiMap();

    CloudEventHeaders.add(headers, "default", message);

    assertThat(headers.getAll("ce-type")).containsExactly("order.add");
    assertThat(headers.getAll("ce-specversion")).containsExactly("1.0");
    assertThat(headers.getAll("ce-subject")).containsExactly("7");
  }
}
