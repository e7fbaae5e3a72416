package dev.squirrelmq.kafkatests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Unchecked;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Each test has a node of its own, with short timeouts. */
class KafkaFaultTest extends OnKafka {
  private static NodeProcess.Builder impatient(NodeProcess.Builder node, String servers) {
    return node.kafka(servers)
        .setting("squirrel.kafka.properties.session.timeout.ms", 3000)
        .setting("squirrel.kafka.properties.heartbeat.interval.ms", 200)
        .setting("squirrel.kafka.properties.max.poll.interval.ms", 3000)
        .setting("squirrel.kafka.properties.request.timeout.ms", 2000);
  }

  @Test
  void backPressureKeepsTheMembershipAndACrashStoresNothingTwice() throws Exception {
    Stock.create(name, 3, Map.of());
    List<String> bodies = IntStream.range(0, 30).mapToObj(Integer::toString).toList();
    bodies.forEach(body -> Stock.send(name, "key" + body, body));
    try (NodeProcess own = impatient(NodeProcess.builder(), Stock.KAFKA.servers()).start()) {
      Api admin = own.admin();
      toReceiver(admin);
      admin.post("/v1/subscriptions/push/pause").ok();
      admin.put("/v1/apps/default", Map.of("maxPending", 7)).ok();
      admin
          .put(
              "/v1/sources/" + name,
              Api.json("{type: 'kafka', topics: ['%s'], from: 'earliest'}", name))
          .ok();
      Wait.until(() -> Stock.committed("default", name), offsets -> offsets == 7);
      String group = Stock.group("default", name).orElseThrow();
      List<String> members = members(group);

      // Longer than max.poll.interval.ms, after which a consumer that does not poll is dropped.
      Wait.sleep(Duration.ofSeconds(4));
      assertThat(members(group)).hasSize(1).isEqualTo(members);
      assertThat(Stock.committed("default", name)).isEqualTo(7);

      own.kill();
      Wait.until(() -> members(group), List::isEmpty);
      // As if the node had died before any of its commits.
      Stock.ADMIN.deleteConsumerGroups(List.of(group)).all().get();
      own.restart();
      admin.put("/v1/apps/default", "{}").ok();
      admin.post("/v1/subscriptions/push/resume").ok();
      Wait.until(() -> Stock.committed("default", name), offsets -> offsets == bodies.size());
      assertThat(admin.get("/v1/messages?limit=100").ok().get("items")).hasSize(bodies.size());
      receiver.await(bodies.size());
      assertThat(receiver.bodies()).containsExactlyInAnyOrderElementsOf(bodies);
    }
  }

  @Test
  @ResourceLock("proxy")
  void bothBrokersWorkAtOnceAndAStalledKafkaCostsNoAttempt() {
    Stock.create(name, name + "-out");
    try (NodeProcess own =
        impatient(NodeProcess.builder().rabbitMq(RabbitMq.shared()), Stock.KAFKA.proxiedServers())
            .start()) {
      Api admin = own.admin();
      assertThat(admin.get("/v1/me").ok().get("mq").asText()).isEqualTo("rabbitmq,kafka");
      admin.put("/v1/sources/from-kafka", Api.json("{type: 'kafka', topics: ['%s']}", name)).ok();
      admin
          .put(
              "/v1/subscriptions/to-rabbit",
              Api.json("{topics: ['%s'], target: {type: 'amqp', exchange: 'amq.fanout'}}", name))
          .ok();
      admin
          .put(
              "/v1/sources/from-rabbit",
              Api.json("{exchange: 'amq.fanout', keys: [''], headers: {via: 'rabbit'}}"))
          .ok();
      admin
          .patch(
              "/v1/subscriptions/to-rabbit", Api.json("{filter: {when: '!(\"via\" in headers)'}}"))
          .ok();
      admin
          .put(
              "/v1/subscriptions/to-kafka",
              Api.json(
                  "{topics: ['#'], filter: {headers: {via: 'rabbit'}}, target: {type: 'kafka', topic: '%s-out'}, retry: {maxAttempts: 1}}",
                  name))
          .ok();

      Stock.send(name, "k", "there and back");

      var back = Stock.read(name + "-out", 1).get(0);
      assertThat(
              List.of(
                  Stock.text(back.key()),
                  Stock.text(back.value()),
                  Stock.header(back, "squirrel-hops")))
          .containsExactly("k", "there and back", "2");

      Stock.KAFKA.proxy().stall();
      String waiting =
          publish(admin, Map.of("topic", "a", "body", "x", "headers", Map.of("via", "rabbit")));
      Wait.until(
          () -> admin.get("/v1/subscriptions/to-kafka").text(),
          text -> text.contains("waiting for Kafka"));
      awaitDelivery(
          admin, publish(admin, Map.of("topic", name, "body", "meanwhile")), "handed-off");
      Stock.KAFKA.proxy().restore();
      assertThat(awaitDelivery(admin, waiting, "handed-off").get("attempts")).hasSize(1);
    } finally {
      Stock.KAFKA.proxy().restore();
    }
  }

  private static List<String> members(String group) {
    return Unchecked.get(() -> Stock.ADMIN.describeConsumerGroups(List.of(group)).all().get())
        .get(group)
        .members()
        .stream()
        .map(member -> member.consumerId())
        .toList();
  }
}
