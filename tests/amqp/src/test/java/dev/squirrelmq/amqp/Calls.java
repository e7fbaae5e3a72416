package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.GetResponse;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Wait;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The HTTP calls that these tests keep making, in one app. */
record Calls(Api api) {
  /** Subscribes to the topics below the subscription's own name, and retries at once. */
  JsonNode subscribe(String name, String target) {
    return subscribe(name, target, 20);
  }

  JsonNode subscribe(String name, String target, int maxAttempts) {
    JsonNode settings =
        Api.json(
            "{topics: ['%s.#'], target: %s, retry: {maxAttempts: %d, initialDelay: '10ms'}}",
            name, target, maxAttempts);
    return api.put("/v1/subscriptions/" + name, settings).expect(201).json();
  }

  static String queue(String name, boolean receipts) {
    return "{type: 'amqp', queue: '%s', receipts: %s}".formatted(name, receipts);
  }

  static String exchange(String name) {
    return "{type: 'amqp', exchange: '%s'}".formatted(name);
  }

  static String push(Receiver receiver) {
    return "{type: 'http', url: '%s'}".formatted(receiver.url());
  }

  /** Gives the message's id. */
  String publish(String topic, String body) {
    return publish(Map.of("topic", topic, "body", body));
  }

  String publish(Map<String, ?> envelope) {
    return api.post("/v1/messages", envelope).expect(202).json().get("id").asText();
  }

  /** Publishes that many messages at once, and gives their ids. */
  List<String> publishMany(String topic, int count) {
    var batch = Collections.nCopies(count, Map.of("topic", topic, "body", "x".repeat(1000)));
    return api.post("/v1/messages", batch).expect(202).json().findValuesAsText("id");
  }

  /** Waits until a message's only delivery is in that state, and gives the delivery. */
  JsonNode awaitDelivery(String id, String state) {
    return Wait.until(
        () -> delivery(id), delivery -> delivery.path("state").asText().equals(state));
  }

  JsonNode delivery(String id) {
    return api.get("/v1/messages/" + id).ok().at("/deliveries/0");
  }

  void settle(String subscription, String action, GetResponse message) {
    var receipts = Map.of("receipts", List.of(Peer.header(message, "squirrel-receipt")));
    JsonNode reply = api.post("/v1/subscriptions/" + subscription + "/" + action, receipts).ok();
    assertThat(reply.get("stale")).isEmpty();
  }
}
