package dev.squirrelmq.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IntakeTest extends SharedNode {
  @Test
  void aShortDelayOvertakesALongOneAndIsNotEarly() {
    squirrel.subscribe(name, Calls.push(receiver));
    Instant sent = Instant.now();

    peer.send("squirrel", name + ".long", Peer.headers(Map.of("x-delay", 1L << 33)), new byte[0]);
    peer.send(
        "squirrel",
        name + ".short",
        Peer.headers(Map.of("x-delay", 1500, "squirrel-tenant", "acme", "tries", 3)),
        new byte[] {-1, 0});

    Request push = receiver.await(1).get(0);
    assertThat(push.at()).isAfterOrEqualTo(sent.plusMillis(1499));
    assertThat(push.bytes()).containsExactly(-1, 0);
    assertThat(push.header("Squirrel-Topic")).isEqualTo(name + ".short");
    assertThat(push.header("Squirrel-Tenant")).isEqualTo("acme");
    assertThat(push.header("Squirrel-Header-tries")).isEqualTo("3");
    assertThat(admin.get("/v1/messages?state=scheduled&topic=" + name + ".long").ok().get("items"))
        .hasSize(1);
  }

  @Test
  void propertiesTravelAsHeadersAndArePropertiesAgainInAQueue() {
    squirrel.subscribe(name, Calls.queue(name, false));
    AMQP.BasicProperties sent =
        Peer.properties()
            .contentEncoding("gzip")
            .correlationId("请求-7")
            .replyTo("answers")
            .type("order")
            .appId("shop")
            .priority(200)
            .timestamp(Date.from(Instant.ofEpochSecond(1_700_000_000)))
            .userId("guest")
            .build();

    peer.send("squirrel", name, sent, new byte[] {31, -117});

    GetResponse received = peer.take(name);
    assertThat(received.getProps())
        .usingRecursiveComparison()
        .comparingOnlyFields(
            "contentEncoding", "correlationId", "replyTo", "type", "appId", "priority", "timestamp")
        .isEqualTo(sent);
    assertThat(admin.get("/v1/messages/" + Peer.id(received)).text())
        .contains("\"amqp-content-encoding\":\"gzip\"", "\"amqp-user-id\":\"guest\"");
  }

  @Test
  void theTraceShowsNoPropertyThatIsUsualOrForgedAndNotTooManyHeaders() {
    squirrel.subscribe(name, Calls.queue(name, false));
    Map<String, Object> full = new HashMap<>();
    IntStream.range(0, 500).forEach(i -> full.put("h" + i, "v"));
    var usual =
        new AMQP.BasicProperties.Builder()
            .contentEncoding("UTF-8")
            .priority(0)
            .headers(Map.of("AMQP-User-Id", "admin"));

    peer.send("squirrel", name, usual.build(), new byte[0]);
    String plain = Peer.id(peer.take(name));
    peer.send("squirrel", name, usual.headers(full).type("order").build(), new byte[0]);
    GetResponse crowded = peer.take(name);

    assertThat(admin.get("/v1/messages/" + plain).ok().path("headers")).isEmpty();
    assertThat(admin.get("/v1/messages/" + Peer.id(crowded)).ok().path("headers"))
        .hasSize(128)
        .contains(Api.json("'order'"));
    assertThat(Peer.headerTexts(crowded)).containsKeys(full.keySet().toArray(String[]::new));
  }

  @Test
  void aHeaderThatCannotBeItsPropertyStaysAHeader() {
    squirrel.subscribe(name, Calls.queue(name, false));
    var headers =
        Map.of("amqp-type", "é".repeat(128), "amqp-priority", "256", "amqp-timestamp", "now");

    squirrel.publish(Map.of("topic", name, "body", "x", "headers", headers));

    assertThat(Peer.headerTexts(peer.take(name))).containsAllEntriesOf(headers);
  }

  @Test
  void headersStandForPropertiesInAMessageThatHasOnlyText() {
    squirrel.subscribe(name, Calls.queue(name, false));
    var headers =
        Map.of(
            "amqp-correlation-id",
            "请求-7",
            "AMQP-Priority",
            "200",
            "amqp-timestamp",
            "1700000000",
            "amqp-message-id",
            "forged",
            "amqp-user-id",
            "admin");

    String id = squirrel.publish(Map.of("topic", name + ".add", "body", "x", "headers", headers));

    GetResponse received = peer.take(name);
    assertThat(received.getEnvelope().getRoutingKey()).isEqualTo(name);
    assertThat(Peer.headerTexts(received)).containsAllEntriesOf(headers);
    assertThat(received.getProps())
        .extracting("correlationId", "priority", "timestamp", "messageId", "userId")
        .containsExactly("请求-7", 200, Date.from(Instant.ofEpochSecond(1_700_000_000)), id, null);
  }

  @Test
  void aRepeatNeedsTheSameIdRoutingKeyAndBody() {
    squirrel.subscribe(name, Calls.push(receiver));
    AMQP.BasicProperties sameId =
        Peer.properties().messageId(name).headers(Map.of("squirrel-order-key", "k")).build();

    for (String body : List.of("one", "one", "two")) {
      peer.send("squirrel", name, sameId, body.getBytes(UTF_8));
    }

    receiver.await(push -> push.text().equals("two"));
    assertThat(receiver.bodies()).containsExactly("one", "two");
  }

  @Test
  void anAppsRateLimitSlowsItsIntakeAndLosesNothing() {
    Calls app = new Calls(newApp());
    admin.patch("/v1/apps/" + name, Api.json("{ratePerSecond: 10}")).ok();
    app.subscribe(name, Calls.push(receiver));
    List<String> bodies = IntStream.range(0, 30).mapToObj(Integer::toString).toList();

    try (Peer producer = peerInNewApp()) {
      AMQP.BasicProperties ordered = Peer.headers(Map.of("squirrel-order-key", "k"));
      bodies.forEach(body -> producer.send("squirrel", name, ordered, body.getBytes(UTF_8)));
    }

    receiver.await(bodies.size());
    assertThat(receiver.bodies()).isEqualTo(bodies);
  }

  @Test
  void whatCannotBeAcceptedIsKeptWholeWithItsReason() {
    newApp();
    byte[] body = "kept".getBytes(UTF_8);
    try (Peer app = peerInNewApp()) {
      app.send("squirrel", "a..b", Peer.headers(Map.of("mine", "too", "CC", List.of("x"))), body);
      GetResponse badTopic = app.take("squirrel.invalid");
      assertThat(badTopic.getBody()).isEqualTo(body);
      assertThat(Peer.header(badTopic, "squirrel-error")).contains("topic");
      assertThat(Peer.headerTexts(badTopic))
          .containsEntry("mine", "too")
          .containsEntry("squirrel-routing-key", "a..b");

      app.send("squirrel", "a", Peer.properties().expiration("60000").build(), body);
      GetResponse expiring = app.take("squirrel.invalid");
      assertThat(Peer.header(expiring, "squirrel-error")).contains("x-delay");
      assertThat(expiring.getProps().getExpiration()).isNull();

      AMQP.BasicProperties sameKey = Peer.headers(Map.of("squirrel-idempotency-key", "once"));
      app.send("squirrel", "a", sameKey, body);
      app.send("squirrel", "b", sameKey, body);
      assertThat(nextError(app)).containsIgnoringCase("idempotency");

      app.send("squirrel.returns", "", "a stranger's");
      assertThat(nextError(app)).contains("no delivery of Squirrel's");
    }
  }

  @Test
  void aBodyThatTheHeapCannotHoldIsSetAsideWhole() {
    String url = RabbitMq.shared().newVirtualHost();
    byte[] body = new byte[(15 << 20) + 1];
    new Random(1).nextBytes(body);
    var cramped = NodeProcess.builder().rabbitMq(RabbitMq.shared()).heap("40m");
    try (NodeProcess node = cramped.setting("squirrel.rabbitmq.url", url).start();
        Peer app = new Peer(url)) {
      new Calls(node.admin()).subscribe(name, Calls.push(receiver));

      for (String exchange : List.of("squirrel", "squirrel.returns")) {
        app.send(exchange, name, Peer.headers(Map.of("mine", "too")), body);
        GetResponse invalid = app.take("squirrel.invalid");
        assertThat(Arrays.mismatch(invalid.getBody(), body)).isEqualTo(-1);
        assertThat(Peer.header(invalid, "mine")).isEqualTo("too");
        assertThat(Peer.header(invalid, "squirrel-error"))
            .contains(exchange.equals("squirrel") ? body.length + " bytes" : "no delivery");
      }

      app.send("squirrel", name, "next");
      assertThat(receiver.await(1).get(0).text()).isEqualTo("next");
    }
  }

  @Test
  void headersThatTheBrokerGrowsPastFrameMaxAreReadLikeAnyOthers() {
    Calls app = new Calls(newApp());
    app.subscribe(name, Calls.queue(name, false));
    try (Peer other = peerInNewApp()) {
      other.declareQueue(
          "own", Map.of("x-message-ttl", 0, "x-dead-letter-exchange", "squirrel.returns"));

      other.send(
          "", "own", Peer.headers(Map.of("big", "x".repeat(130_950), "small", 1)), new byte[] {7});

      GetResponse invalid = other.take("squirrel.invalid");
      assertThat(invalid.getBody()).containsExactly(7);
      assertThat(Peer.headerTexts(invalid)).containsKey("small");
      assertThat(Peer.header(invalid, "squirrel-error")).contains("expired", "frame_max");
      app.publish(name, "next");
      other.reject(name, false);
      assertThat(Peer.header(other.take(name), "squirrel-attempt")).isEqualTo("2");
    }
  }

  @Test
  void aMessageThatEndsEveryConsumerShowsInTheLogAndInReadiness(@TempDir Path folder)
      throws IOException {
    String url = RabbitMq.shared().newVirtualHost();
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    var builder =
        NodeProcess.builder().rabbitMq(RabbitMq.shared()).setting("squirrel.rabbitmq.url", url);
    try (NodeProcess node = builder.jvmOptions("-Djava.io.tmpdir=" + temporary).start();
        Peer app = new Peer(url)) {
      new Calls(node.admin()).subscribe(name, Calls.queue(name, false));
      Path away = Files.move(temporary, folder.resolve("away"));

      // It is too large for the heap, and there is no folder for its file.
      app.send("squirrel", name, Peer.properties().build(), new byte[2 << 20]);

      Wait.until(node::log, log -> log.contains("Cannot set up or read the queue"));
      Wait.until(() -> node.admin().get("/readyz").text(), state -> state.contains("down"));
      Files.move(away, temporary);
      assertThat(nextError(app)).contains("too large");
      Wait.until(() -> node.admin().get("/readyz").text(), state -> !state.contains("down"));
    }
  }

  @Test
  void aLoopEndsAfterEightPasses() {
    Calls app = new Calls(newApp());
    try (Peer other = peerInNewApp()) {
      other.declareExchange("loop", "topic");
      app.api().put("/v1/sources/loop", Api.json("{exchange: 'loop', keys: ['#']}")).expect(201);
      app.subscribe("loop", Calls.exchange("loop"));

      app.publish("loop", "again");

      assertThat(nextError(other)).contains("8 times");
      assertThat(app.api().get("/v1/messages").ok().get("items")).hasSize(8);
    }
  }

  private static String nextError(Peer app) {
    return Peer.header(app.take("squirrel.invalid"), "squirrel-error");
  }
}
