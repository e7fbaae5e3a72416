package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Wait;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackPressureTest extends SharedNode {
  private static final int MESSAGES = 500;

  /** The broker closes a connection that it cannot write to for 30 seconds. */
  private static final Duration HOLD = Duration.ofSeconds(45);

  @Test
  void anAppAtMaxPendingKeepsItsConnectionsAndStoresEachMessageOnceAndInOrder() {
    Calls app = new Calls(newApp());
    app.subscribe(name, Calls.push(receiver));
    app.api().post("/v1/subscriptions/" + name + "/pause").ok();
    admin.patch("/v1/apps/" + name, Api.json("{maxPending: 10}")).ok();
    List<String> connections = Wait.until(this::intakeConnections, found -> found.size() == 2);

    try (Peer producer = peerInNewApp()) {
      var ordered = Peer.headers(Map.of("squirrel-order-key", "k"));
      for (int i = 0; i < MESSAGES; i++) {
        producer.send("squirrel", name, ordered, ByteBuffer.allocate(64 * 1024).putInt(i).array());
      }
      Instant end = Instant.now().plus(HOLD);
      Wait.until(Instant::now, end::isBefore);
      admin.patch("/v1/apps/" + name, Api.json("{maxPending: 100000}")).ok();
      app.api().post("/v1/subscriptions/" + name + "/resume").ok();
      producer.send("squirrel", name, ordered, ByteBuffer.allocate(4).putInt(MESSAGES).array());
    }

    receiver.await(push -> number(push) == MESSAGES);
    assertThat(receiver.requests())
        .map(BackPressureTest::number)
        .isEqualTo(IntStream.rangeClosed(0, MESSAGES).boxed().toList());
    assertThat(intakeConnections()).containsExactlyInAnyOrderElementsOf(connections);
  }

  private static int number(Request push) {
    return ByteBuffer.wrap(push.bytes()).getInt();
  }

  private List<String> intakeConnections() {
    JsonNode all = RabbitMq.shared().management().get("/api/connections").ok();
    return all.valueStream()
        .filter(connection -> connection.path("vhost").asText().equals("squirrel." + name))
        .filter(connection -> connection.path("user_provided_name").asText().endsWith("intake"))
        .map(connection -> connection.get("name").asText())
        .toList();
  }
}
