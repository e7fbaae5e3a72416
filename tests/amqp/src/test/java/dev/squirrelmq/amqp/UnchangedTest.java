package dev.squirrelmq.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Wait;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What goes in by AMQP comes out as it would from a direct binding. */
class UnchangedTest extends SharedNode {
  private static final int MESSAGES = 300;
  private static final byte[] BODY = {1, -1};

  private final long seed = Long.getLong("seed", System.nanoTime());
  private final Random random = new Random(seed);
  private final String direct = name + "-direct";

  private record Seen(String routingKey, ByteBuffer body, List<String> parts) {}

  @BeforeEach
  void tapAnExchangeThatAlsoFeedsAQueueDirectly() {
    peer.declareExchange(name, "topic");
    peer.declareQueue(direct, Map.of());
    peer.call(on -> on.queueBind(direct, name, "#"));
    admin
        .put(
            "/v1/sources/" + name,
            Api.json("{exchange: '%s', keys: ['#'], topic: '%s'}", name, name))
        .expect(201);
  }

  @Test
  void anyMessageReachesAQueueAsADirectBindingGivesIt() {
    squirrel.subscribe(name, Calls.queue(name, false));
    List<String> keys = List.of(name + ".add", name + ".订单", name, "", "a b", "a/b", "a..*");
    for (int i = 0; i < MESSAGES; i++) {
      byte[] body = new byte[4 + random.nextInt(i % 50 == 0 ? 300_000 : 100)];
      random.nextBytes(body);
      ByteBuffer.wrap(body).putInt(i);
      peer.send(name, keys.get(i % keys.size()), new RawMessage(random), body);
    }

    Map<Integer, Seen> expected = new HashMap<>();
    for (int i = 0; i < MESSAGES; i++) {
      Seen seen = next(direct);
      expected.put(seen.body().getInt(0), seen);
    }
    for (int i = 0; i < MESSAGES; i++) {
      Seen seen = next(name);
      assertSame(seen, expected.remove(seen.body().getInt(0)));
    }
  }

  @Test
  void oneIdUnderTwoKeysThatAreNoTopicsIsNoDuplicateAndATraceparentMayBeBytes() {
    squirrel.subscribe(name, Calls.queue(name, false));
    byte[] parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01".getBytes(UTF_8);
    var properties = persistent(Map.of("traceparent", parent)).messageId("biz-4").build();

    for (String key : List.of("orders/new", "orders/paid")) {
      peer.send(name, key, properties, BODY);
      assertSame(next(name), next(direct));
    }
  }

  @Test
  void theFormSurvivesADelayARetryAReplayAndADeadLetterCopy() {
    String dead = name + "-dead";
    squirrel.subscribe(dead, Calls.queue(dead, false));
    squirrel.subscribe(name, Calls.queue(name, false), 2);
    admin.patch("/v1/subscriptions/" + name, Api.json("{deadLetterTopic: '%s'}", dead)).ok();
    var headers =
        Map.<String, Object>of(
            "x-delay", 500, "Order Id", List.of(1L, true), "CC", List.of(name + ".cc"));
    peer.send(name, name + ".add", persistent(headers).messageId("biz-4").build(), BODY);
    Seen expected = next(direct);

    assertSame(seen(peer.reject(name, false)), expected);
    GetResponse retried = peer.reject(name, false);
    assertSame(seen(retried), expected);

    Seen copy = next(dead);
    assertThat(copy.routingKey()).isEqualTo(name + ".add");
    assertThat(copy.parts())
        .containsAll(expected.parts())
        .contains("dead-id:S" + Peer.id(retried))
        .hasSize(expected.parts().size() + 4);

    String later = name + "-later";
    admin
        .put(
            "/v1/subscriptions/" + later,
            Api.json("{topics: ['%s.#'], target: %s}", name, Calls.queue(later, false)))
        .expect(201);
    admin
        .post("/v1/subscriptions/" + later + "/replay", Map.of("ids", List.of(Peer.id(retried))))
        .ok();
    assertSame(next(later), expected);
  }

  @Test
  void anExchangeGetsItWithoutTheHeadersThatWouldRouteOrDelayItAgain() {
    String out = name + "-out";
    peer.declareExchange(out, "direct");
    peer.declareQueue(out, Map.of());
    peer.call(on -> on.queueBind(out, out, name + ".add"));
    squirrel.subscribe(name, Calls.exchange(out), 1);
    var sent = persistent(Map.of("x-delay", 1, "CC", List.of(name), "n", 1.5)).messageId("same");

    peer.send(name, name + ".unbound", sent.build(), BODY);
    peer.send(name, name + ".add", sent.build(), BODY);

    GetResponse received = peer.take(out);
    assertThat(received.getProps().getMessageId()).isEqualTo("same");
    assertThat(received.getProps().getHeaders())
        .containsEntry("n", 1.5)
        .doesNotContainKeys("x-delay", "CC");
    // The broker's return of the other message must not be taken for this one's.
    squirrel.awaitDelivery(Peer.id(received), "handed-off");
  }

  @Test
  void pushPullAndTheTraceShowReadableText() {
    squirrel.subscribe(name, Calls.push(receiver));
    String pull = "/v1/subscriptions/" + name + "-pull";
    admin.put(pull, Api.json("{topics: ['%s'], target: {type: 'pull'}}", name)).expect(201);
    String stackTrace = "at a.B.c(B.java:1)\n".repeat(1100);
    var headers =
        Map.<String, Object>of(
            "$.host.id",
            1.7e12,
            "cloudEvents:type",
            true,
            "Order Id",
            new BigDecimal("1.50"),
            "at",
            Date.from(Instant.ofEpochSecond(1_700_000_000)),
            "list",
            List.of(1, "é", Map.of("k", false)),
            "bytes",
            new byte[] {-1, 0},
            "trace",
            stackTrace);

    peer.send(name, name, persistent(headers).messageId("biz-4").build(), BODY);

    JsonNode pulled =
        Wait.until(
            () -> admin.post(pull + "/pull", Map.of()).ok().findPath("message"),
            JsonNode::isObject);
    Map<String, String> shown = new HashMap<>();
    pulled.get("headers").forEachEntry((header, value) -> shown.put(header, value.asText()));
    assertThat(shown)
        .isEqualTo(
            Map.of(
                "amqp-message-id",
                "biz-4",
                "$.host.id",
                "1700000000000",
                "cloudEvents:type",
                "true",
                "Order Id",
                "1.50",
                "at",
                "2023-11-14T22:13:20Z",
                "list",
                "[1,\"é\",{\"k\":false}]",
                "bytes",
                "base64:/wA=",
                "trace",
                stackTrace));
    assertThat(admin.get("/v1/messages/" + pulled.get("id").asText()).ok().get("headers"))
        .isEqualTo(pulled.get("headers"));
    Request push = receiver.await(1).get(0);
    assertThat(push.header("Squirrel-Header-Order%20Id")).isEqualTo("1.50");
    assertThat(push.header("Squirrel-Header-amqp-message-id")).isEqualTo("biz-4");
    assertThat(push.header("Squirrel-Header-trace")).startsWith("at a.B.c(B.java:1)%0A");
    assertThat(push.headers().toString()).as("what Tomcat and nginx take").hasSizeLessThan(8192);
  }

  @Test
  void aClientKeysQueueGetsTheFormWithoutTheLoggingContext() {
    admin.put("/v1/keys/" + name, Api.json("{subscribe: ['%s']}", name)).ok();
    admin
        .put(
            "/v1/subscriptions/" + name,
            Api.json(
                "{topics: ['%s'], owner: '%s', target: %s}", name, name, Calls.queue(name, false)))
        .expect(201);

    peer.send(
        name,
        name,
        Peer.headers(
            Map.of(
                "squirrel.mdc", "user=secret", "Squirrel.MDC", "secret".getBytes(UTF_8), "n", 7)),
        BODY);

    GetResponse received = peer.take(name);
    assertThat(received.getProps().getHeaders()).containsEntry("n", 7);
    assertThat(new String(peer.lastContentHeader(), UTF_8)).doesNotContain("secret");
  }

  @Test
  void aUserWhoIsNotSquirrelsBecomesAHeaderAndATransientMessagePersistent() {
    squirrel.subscribe(name, Calls.queue(name, false));
    Api broker = RabbitMq.shared().management();
    broker.put("/api/users/" + name, Map.of("password", "p", "tags", "")).expect(201);
    broker
        .put("/api/permissions/%2F/" + name, Map.of("configure", "", "write", ".*", "read", ""))
        .expect(201);

    try (Peer other = new Peer(RabbitMq.shared().url().replace("guest:guest", name + ":p"))) {
      other.send(
          name,
          name,
          Peer.properties()
              .userId(name)
              .deliveryMode(1)
              .headers(Map.of("amqp-user-id", "admin"))
              .build(),
          BODY);
    }

    GetResponse received = peer.take(name);
    assertThat(received.getProps().getUserId()).isNull();
    assertThat(received.getProps().getDeliveryMode()).isEqualTo(2);
    assertThat(Peer.header(received, "amqp-user-id")).isEqualTo(name);
  }

  @Test
  void aDeletedQueueOrExchangeCostsNoAttempt() {
    squirrel.subscribe(name, Calls.queue(name, false), 1);

    peer.deleteQueue(name);
    peer.send(name, name + ".one", "x");
    assertThat(peer.take(name).getEnvelope().getRoutingKey()).isEqualTo(name + ".one");

    peer.call(on -> on.exchangeDelete("squirrel.to." + name));
    peer.send(name, name + ".two", "x");
    assertThat(peer.take(name).getEnvelope().getRoutingKey()).isEqualTo(name + ".two");
  }

  @Test
  void anExclusiveQueueStillGetsItsMessages() {
    String queue = peer.call(on -> on.queueDeclare().getQueue());
    squirrel.subscribe(name, Calls.queue(queue, false), 1);

    peer.send(name, name, Peer.headers(Map.of("n", 7)), BODY);

    assertThat(peer.take(queue).getProps().getHeaders()).containsEntry("n", 7);
    assertThat(node().log()).contains(queue + "\" will see its name as the routing key");
  }

  private static AMQP.BasicProperties.Builder persistent(Map<String, Object> headers) {
    return Peer.properties().deliveryMode(2).headers(headers);
  }

  private Seen next(String queue) {
    return seen(peer.take(queue));
  }

  private Seen seen(GetResponse message) {
    return new Seen(
        message.getEnvelope().getRoutingKey(),
        ByteBuffer.wrap(message.getBody()),
        RawMessage.parts(peer.lastContentHeader()));
  }

  private void assertSame(Seen seen, Seen expected) {
    assertThat(seen.routingKey()).isEqualTo(expected.routingKey());
    assertThat(seen.body()).isEqualTo(expected.body());
    assertThat(seen.parts())
        .as("with -Dseed=%d", seed)
        .containsExactlyInAnyOrderElementsOf(expected.parts());
  }
}
