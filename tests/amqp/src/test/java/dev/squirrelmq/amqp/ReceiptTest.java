package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.GetResponse;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReceiptTest extends SharedNode {
  @Test
  void aDeliveryHoldsItsOrderKeyUntilItsReceiptIsAcknowledged() {
    squirrel.subscribe(name, Calls.queue(name, true));
    String first = squirrel.publish(Map.of("topic", name, "body", "first", "orderKey", "k"));
    squirrel.publish(Map.of("topic", name, "body", "second", "orderKey", "k"));
    GetResponse held = peer.take(name);
    assertThat(Peer.header(held, "squirrel-awaits-receipt")).isEqualTo("true");

    squirrel.publish(name, "unordered");
    assertThat(Peer.text(peer.take(name))).isEqualTo("unordered");
    assertThat(squirrel.delivery(first).get("state").asText()).isEqualTo("pending");

    squirrel.settle(name, "ack", held);
    squirrel.awaitDelivery(first, "delivered");
    assertThat(Peer.text(peer.take(name))).isEqualTo("second");
  }

  @Test
  void nackRetriesAndRejectEnds() {
    squirrel.subscribe(name, Calls.queue(name, true));
    String id = squirrel.publish(name, "x");

    squirrel.settle(name, "nack", peer.take(name));
    GetResponse again = peer.take(name);
    squirrel.settle(name, "reject", again);

    assertThat(Peer.header(again, "squirrel-attempt")).isEqualTo("2");
    assertThat(squirrel.awaitDelivery(id, "dead").get("deadReason").asText()).isEqualTo("rejected");
  }

  @Test
  void whatADeletedQueueHeldIsSentAgainUnasked() {
    squirrel.subscribe(name, Calls.queue(name, true), 1);
    String id = squirrel.publish(name, "x");
    Wait.until(() -> peer.depth(name), depth -> depth == 1);

    peer.deleteQueue(name);

    squirrel.settle(name, "ack", peer.take(name));
    assertThat(squirrel.awaitDelivery(id, "delivered").findValuesAsText("outcome"))
        .doesNotContain("failure");
  }

  @Test
  void aRejectionOnTheBrokerIsRetriedByPolicyThenDead() {
    for (boolean receipts : List.of(false, true)) {
      String queue = name + "-" + receipts;
      squirrel.subscribe(queue, Calls.queue(queue, receipts), 3);
      String id = squirrel.publish(queue, "x");

      for (int attempt = 1; attempt <= 3; attempt++) {
        assertThat(Peer.header(peer.reject(queue, false), "squirrel-attempt"))
            .isEqualTo(Integer.toString(attempt));
      }

      JsonNode dead = squirrel.awaitDelivery(id, "dead");
      assertThat(dead.get("deadReason").asText()).isEqualTo("exhausted");
      assertThat(dead.findValuesAsText("error")).filteredOn(e -> e.contains("rejected")).hasSize(3);
    }
  }

  @Test
  void passingTheDeliveryLimitOfOnesOwnQueueIsAFailedAttempt() {
    Map<String, Object> arguments =
        Map.of(
            "x-queue-type", "quorum",
            "x-dead-letter-exchange", "squirrel.returns",
            "x-dead-letter-strategy", "at-least-once",
            "x-overflow", "reject-publish",
            "x-delivery-limit", 1);
    peer.declareQueue(name, arguments);
    squirrel.subscribe(name, Calls.queue(name, false), 1);
    String id = squirrel.publish(name, "x");

    peer.reject(name, true);
    peer.reject(name, true);

    assertThat(squirrel.awaitDelivery(id, "dead").toString()).contains("delivery limit");
  }
}
