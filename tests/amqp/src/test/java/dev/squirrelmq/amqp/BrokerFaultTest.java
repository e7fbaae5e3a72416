package dev.squirrelmq.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.GetResponse;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Breaks a broker of its own. Subscriptions allow one attempt, so a fault that cost one shows. */
@Tag("servers")
@Execution(ExecutionMode.SAME_THREAD)
class BrokerFaultTest {
  private static final int MAX_MESSAGE_SIZE = 100_000;

  private static RabbitMq broker;
  private static TcpProxy network;
  private static NodeProcess node;
  private static Calls squirrel;

  @BeforeAll
  static void start() {
    broker = RabbitMq.start("frame_max = 8192", "max_message_size = " + MAX_MESSAGE_SIZE);
    network = TcpProxy.to(broker.port());
    node =
        NodeProcess.builder()
            .rabbitMq(broker)
            .setting("squirrel.rabbitmq.url", "amqp://guest:guest@127.0.0.1:" + network.port())
            .start();
    squirrel = new Calls(node.admin());
  }

  @AfterAll
  static void stop() {
    node.close();
    network.close();
    broker.close();
  }

  @Test
  void sourcesChangedWhileTheBrokerIsAwayAreUndoneAfterARestart() {
    Api admin = node.admin();
    squirrel.subscribe("tap", Calls.queue("tap", false));
    admin.put("/v1/sources/changed", source("tap.old")).expect(201);
    admin.put("/v1/sources/deleted", source("tap.left")).expect(201);
    admin.put("/v1/apps/kept", Map.of()).expect(201);

    try (Peer peer = new Peer(broker.url())) {
      network.down();
      try {
        Wait.until(() -> admin.get("/readyz").text().contains("down"), node::log);
        peer.send("amq.topic", "tap.left", "left");
        admin.put("/v1/sources/changed", source("tap.new")).expect(200);
        admin.delete("/v1/sources/deleted").expect(204);
        assertThat(admin.delete("/v1/apps/kept").expect(503).text()).contains("broker-away");
        node.restart();
        assertThat(admin.get("/v1/sources").ok().findValuesAsText("name"))
            .containsExactly("changed");
      } finally {
        network.restore();
      }

      assertThat(Peer.text(peer.take("tap"))).isEqualTo("left");
      Wait.until(() -> !admin.get("/readyz").text().contains("down"), node::log);
      peer.send("amq.topic", "tap.old", "old");
      peer.send("amq.topic", "tap.new", "new");
      assertThat(Peer.text(peer.take("tap"))).isEqualTo("new");
    }
    admin.delete("/v1/sources/changed").expect(204);
    admin.delete("/v1/apps/kept").expect(204);
    Wait.until(
        () -> broker.management().get("/api/queues?columns=name").text(),
        queues -> !queues.contains(".source."));
  }

  @Test
  void aBrokerCutOffMidStreamAndAwayAtTheNodesStartLosesNothing() {
    squirrel.subscribe("stream", Calls.queue("stream", false), 1);
    List<String> ids = new ArrayList<>(squirrel.publishMany("stream", 1000));

    network.down();
    ids.addAll(squirrel.publishMany("stream", 10));
    node.restart();
    squirrel.subscribe("meanwhile", Calls.queue("meanwhile", false), 1);
    String meanwhile = squirrel.publish("meanwhile", "x");
    assertThat(node.admin().get("/readyz").expect(200).text()).contains("down");
    assertThat(node.log()).contains("Waiting for RabbitMQ").doesNotContain("guest:guest");
    network.restore();

    assertThat(squirrel.awaitDelivery(meanwhile, "handed-off").get("attempts")).hasSize(1);
    assertAllArrive("stream", ids);
  }

  @Test
  void aBrokerThatRestartsMidStreamLosesNothingInEitherDirection() {
    squirrel.subscribe("restart", Calls.queue("restart", false));
    List<String> ids = new ArrayList<>(squirrel.publishMany("restart", 1000));

    broker.control("stop_app");
    ids.addAll(squirrel.publishMany("restart", 10));
    broker.control("start_app");

    // Only a queue that has elected its leader again confirms, or takes a consumer.
    squirrel.awaitDelivery(ids.get(ids.size() - 1), "handed-off");
    assertAllArrive("restart", ids);
    try (Peer peer = new Peer(broker.url())) {
      List<String> bodies =
          peer.collect("restart", message -> new String(message.getBody(), UTF_8));
      peer.send("squirrel", "restart", "in again");
      Wait.until(() -> bodies.contains("in again"), node::log);
    }
  }

  @Test
  void aMemoryAlarmHoldsUpWhatGoesToTheBrokerAndNothingElse() {
    try (Receiver receiver = Receiver.start();
        Peer peer = new Peer(broker.url())) {
      squirrel.subscribe("alarm", Calls.queue("alarm", false), 1);
      squirrel.subscribe("beside", Calls.push(receiver));
      List<String> ids;
      broker.memoryAlarm(true);
      try {
        Wait.until(() -> broker.log().contains("memory resource limit alarm set"), set -> set);
        ids = squirrel.publishMany("alarm", 200);
        squirrel.subscribe("declared", Calls.queue("declared", false));
        squirrel.publish("beside", "x");

        receiver.await(1);
        assertThat(peer.depth("declared")).isZero();
        assertThat(squirrel.delivery(ids.get(199)).get("state").asText()).isEqualTo("pending");
      } finally {
        broker.memoryAlarm(false);
      }
      assertAllArrive("alarm", ids);
    }
  }

  @Test
  void whatIsTooLargeForTheBrokerFailsAlone() {
    squirrel.subscribe("sizes", Calls.queue("sizes", false), 1);
    var small = Map.of("topic", "sizes", "body", "x");
    var headers = Map.of("topic", "sizes", "body", "x", "headers", Map.of("a", "x".repeat(10_000)));
    var body = Map.of("topic", "sizes", "body", "x".repeat(MAX_MESSAGE_SIZE + 1));

    List<String> ids =
        node.admin()
            .post("/v1/messages", List.of(headers, small, body, small))
            .expect(202)
            .json()
            .findValuesAsText("id");

    assertThat(squirrel.awaitDelivery(ids.get(0), "dead").toString()).contains("frame_max");
    assertThat(squirrel.awaitDelivery(ids.get(2), "dead").toString()).contains("max_message_size");
    assertAllArrive("sizes", List.of(ids.get(1), ids.get(3)));
  }

  @Test
  void headersThatLeaveNoRoomForTheReasonStillReachTheInvalidQueue() {
    try (Peer peer = new Peer(broker.url())) {
      peer.send(
          "squirrel", "a b", Peer.headers(Map.of("a", "x".repeat(8100), "b", 1)), new byte[] {7});

      GetResponse invalid = peer.take("squirrel.invalid");
      assertThat(invalid.getBody()).containsExactly(7);
      assertThat(Peer.header(invalid, "squirrel-error")).contains("topic", "1 were dropped");
      assertThat(invalid.getProps().getHeaders()).containsEntry("b", 1);
    }
  }

  private static JsonNode source(String key) {
    return Api.json("{exchange: 'amq.topic', keys: ['%s']}", key);
  }

  private static void assertAllArrive(String queue, List<String> ids) {
    try (Peer peer = new Peer(broker.url())) {
      List<String> arrived = peer.collect(queue, message -> message.getProperties().getMessageId());
      Wait.until(
          () -> Set.copyOf(arrived).containsAll(ids),
          () -> "all messages. " + node.admin().get("/v1/subscriptions/" + queue) + node.log());
    }
  }
}
