package dev.squirrelmq.kafkatests;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Kafka;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Wait;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** One node that signs in to Kafka with SASL. Each test has an app and topics with its own name. */
@Tag("servers")
abstract class OnKafka {
  private static NodeProcess node;

  final String name = Stock.newName();
  final Receiver receiver = Receiver.start();
  Api app;

  static synchronized NodeProcess node() {
    if (node == null) {
      NodeProcess.Builder builder = NodeProcess.builder().kafka(Stock.KAFKA.saslServers());
      Kafka.sasl(Kafka.PASSWORD)
          .forEach((key, value) -> builder.setting("squirrel.kafka.properties." + key, value));
      node = builder.start();
    }
    return node;
  }

  @BeforeEach
  final void createApp() {
    node().admin().put("/v1/apps/" + name, "{}").expect(201);
    app = node().admin().app(name);
  }

  @AfterEach
  final void closeReceiver() {
    receiver.close();
  }

  final Api.Reply source(String settings) {
    return app.put("/v1/sources/in", Api.json(settings.replace("NAME", name)));
  }

  /** Its attempts end after the first. */
  final void toKafka(String subscription, String pattern, String topic) {
    app.put(
            "/v1/subscriptions/" + subscription,
            Api.json(
                "{topics: ['%s'], target: {type: 'kafka', topic: '%s'}, retry: {maxAttempts: 1}}",
                pattern, topic))
        .ok();
  }

  final void toReceiver(Api api) {
    api.put(
            "/v1/subscriptions/push",
            Api.json("{topics: ['#'], target: {type: 'http', url: '%s'}}", receiver.url()))
        .ok();
  }

  static String publish(Api api, Map<String, ?> envelope) {
    return api.post("/v1/messages", envelope).expect(202).json().get("id").asText();
  }

  static JsonNode awaitDelivery(Api api, String id, String state) {
    return Wait.until(
        () -> api.get("/v1/messages/" + id).ok().at("/deliveries/0"),
        delivery -> delivery.path("state").asText().equals(state));
  }
}
