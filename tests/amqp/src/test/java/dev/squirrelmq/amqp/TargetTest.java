package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.GetResponse;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TargetTest extends SharedNode {
  @Test
  void aMissingQueueIsDeclaredAndGetsPersistentMessages() {
    squirrel.subscribe(name, Calls.queue(name, false));
    assertThat(peer.depth(name)).isZero();

    String id =
        squirrel.publish(
            Map.of(
                "topic",
                name + ".add",
                "data",
                Map.of("n", 1),
                "tenant",
                "acme",
                "traceparent",
                "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01",
                "headers",
                Map.of("Region", "北方", "CC", "other", "BCC", "other", "x-death", "x")));

    GetResponse message = peer.take(name);
    assertThat(Peer.text(message)).isEqualTo("{\"n\":1}");
    assertThat(message.getProps().getMessageId()).isEqualTo(id);
    assertThat(message.getProps().getContentType()).isEqualTo("application/json");
    assertThat(message.getProps().getDeliveryMode()).isEqualTo(2);
    assertThat(Peer.headerTexts(message))
        .containsEntry("Region", "北方")
        .containsEntry("squirrel-topic", name + ".add")
        .containsEntry("squirrel-tenant", "acme")
        .containsEntry("squirrel-attempt", "1")
        .doesNotContainKeys("CC", "BCC", "x-death");
    assertThat(Peer.header(message, "traceparent")).contains("0af7651916cd43dd8448eb211c80319c");
    assertThat(describeQueue(name).get("type").asText()).isEqualTo("quorum");
    squirrel.awaitDelivery(id, "handed-off");
  }

  @Test
  void aQueueGetsTheTransformedBodyWithoutTheOriginalsClass() {
    squirrel.subscribe(name, Calls.queue(name, false));
    admin.patch("/v1/subscriptions/" + name, Map.of("transform", "[data]")).ok();

    squirrel.publish(Map.of("topic", name, "body", "1", "headers", Map.of("__TypeId__", "a.B")));

    GetResponse message = peer.take(name);
    assertThat(Peer.text(message)).isEqualTo("[1]");
    assertThat(message.getProps().getContentType()).isEqualTo("application/json");
    assertThat(Peer.headerTexts(message)).doesNotContainKey("__TypeId__");
  }

  @Test
  void aClientKeyCannotChooseTheConsumersClass() {
    squirrel.subscribe(name, Calls.queue(name, false));
    JsonNode key = admin.put("/v1/keys/" + name, Api.json("{publish: ['%s']}", name)).ok();
    Map<String, String> hints =
        Map.of("amqp-reply-to", "q", "__TypeId__", "a.B", "__KeyTypeId__", "a.C", "kept", "yes");
    var envelope = Map.of("topic", name, "body", "x", "headers", hints);

    new Calls(admin.token(key.get("token").asText())).publish(envelope);
    assertThat(Peer.headerTexts(peer.take(name)))
        .containsKey("kept")
        .doesNotContainKeys("amqp-reply-to", "__TypeId__", "__KeyTypeId__");

    squirrel.publish(envelope);
    assertThat(Peer.headerTexts(peer.take(name))).containsAllEntriesOf(hints);
  }

  @Test
  void anExistingQueueIsUsedAsItIsAndMayRefuse() {
    peer.declareQueue(
        name, Map.of("x-queue-type", "classic", "x-max-length", 1, "x-overflow", "reject-publish"));
    squirrel.subscribe(name, Calls.queue(name, false), 2);

    squirrel.awaitDelivery(squirrel.publish(name, "fits"), "handed-off");
    JsonNode refused = squirrel.awaitDelivery(squirrel.publish(name, "too many"), "dead");

    assertThat(refused.findValuesAsText("error")).hasSize(2).allMatch(e -> e.contains("nack"));
    assertThat(Peer.text(peer.take(name))).isEqualTo("fits");
  }

  @Test
  void anExchangeRoutesByTopicAndWhatItReturnsIsAFailure() {
    peer.declareExchange(name, "topic");
    peer.declareQueue(name, Map.of());
    peer.call(on -> on.queueBind(name, name, "*.bound"));
    squirrel.subscribe(name, Calls.exchange(name), 1);

    String returned = squirrel.publish(name + ".unbound", "x");
    String routed = squirrel.publish(name + ".bound", "x");

    assertThat(peer.take(name).getEnvelope().getRoutingKey()).isEqualTo(name + ".bound");
    squirrel.awaitDelivery(routed, "handed-off");
    assertThat(squirrel.awaitDelivery(returned, "dead").toString()).contains("NO_ROUTE");
  }

  @Test
  void aMissingExchangeFailsItsOwnSubscriptionOnly() {
    squirrel.subscribe(name + "-broken", Calls.exchange(name), 1);
    squirrel.subscribe(name, Calls.queue(name, false), 1);

    List<String> broken = squirrel.publishMany(name + "-broken", 20);
    List<String> fine = squirrel.publishMany(name, 20);

    for (String id : broken) {
      assertThat(squirrel.awaitDelivery(id, "dead").toString()).contains("no exchange");
    }
    fine.forEach(id -> squirrel.awaitDelivery(id, "handed-off"));
    Wait.until(() -> peer.depth(name), depth -> depth == 20);
  }

  @Test
  void aTargetThatLeadsBackIntoSquirrelIsRefused() {
    for (String target :
        List.of(
            Calls.exchange("squirrel"),
            Calls.exchange("squirrel.returns"),
            Calls.queue("squirrel.invalid", false),
            Calls.queue("amq.mine", false))) {
      Api.Reply reply =
          admin.put("/v1/subscriptions/" + name, Api.json("{topics: ['a'], target: %s}", target));

      assertThat(reply.expect(400).text()).contains("target.");
    }
  }

  @Test
  void aDeletedQueueIsDeclaredAgainAtNoAttemptsCost() {
    squirrel.subscribe(name, Calls.queue(name, false), 1);
    squirrel.awaitDelivery(squirrel.publish(name, "before"), "handed-off");

    peer.deleteQueue(name);
    String id = squirrel.publish(name, "after");

    assertThat(squirrel.awaitDelivery(id, "handed-off").get("attempts")).hasSize(1);
    assertThat(Peer.text(peer.take(name))).isEqualTo("after");
  }
}
