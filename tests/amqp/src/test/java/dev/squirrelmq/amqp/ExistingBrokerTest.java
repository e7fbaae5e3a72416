package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queues and exchanges that were there before Squirrel, with their arguments and policies. */
class ExistingBrokerTest extends SharedNode {
  private static final Map<String, Object> RETURNING =
      Map.of("x-dead-letter-exchange", "squirrel.returns");

  @Test
  void aSubscriptionShowsWhetherItsQueueReturnsRejections() {
    peer.declareQueue(name, Map.of());
    peer.declareQueue(name + "-elsewhere", Map.of("x-dead-letter-exchange", "parking"));

    assertThat(rejections(squirrel, name + "-new")).isEqualTo("returned");
    assertThat(rejections(squirrel, name + "-elsewhere")).isEqualTo("not-returned");
    assertThat(squirrel.subscribe(name + "-push", Calls.push(receiver)).has("rejections"))
        .isFalse();
    policy("queues", Map.of("overflow", "reject-publish")).expect(201);
    squirrel.subscribe(name, Calls.queue(name, false));
    awaitRejections("not-returned");

    policy("queues", Map.of("dead-letter-exchange", "squirrel.returns")).expect(204);
    awaitRejections("returned");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "quorum"})
  void aPlainQueueGetsAPolicyBeforeItsFirstMessage(String type) {
    peer.declareQueue(name, Map.of("x-queue-type", type));
    squirrel.subscribe(name, Calls.queue(name, false), 1);
    String id = squirrel.publish(name, "x");

    peer.reject(name, false);

    squirrel.awaitDelivery(id, "dead");
  }

  @Test
  void aQueueThatIsMeantToDropMessagesGetsNoPolicy() {
    peer.declareQueue(name, Map.of("x-message-ttl", 1000));
    squirrel.subscribe(name, Calls.queue(name, false));

    RabbitMq.shared().management().get("/api/policies/%2F/squirrel.adopted." + name).expect(404);
  }

  @Test
  void aSourceMayTakeNothingFromAnAlternateExchange() {
    String unrouted = name + "-unrouted";
    peer.declareExchange(unrouted, "fanout");
    peer.declareQueue(unrouted, Map.of());
    peer.call(on -> on.queueBind(unrouted, unrouted, ""));
    peer.call(
        on ->
            on.exchangeDeclare(name, "topic", true, false, Map.of("alternate-exchange", unrouted)));
    peer.declareQueue(name, Map.of());
    peer.call(on -> on.queueBind(name, name, "order.*"));

    assertThat(tap(admin, "order.*", "#").expect(400).text())
        .contains("alternate exchange", unrouted);
    tap(admin, "order.*").expect(201);

    peer.send(name, "invoice.paid", "nobody's");
    assertThat(Peer.text(peer.take(unrouted))).isEqualTo("nobody's");
    peer.call(on -> on.queueUnbind(name, name, "order.*"));
    tap(admin, "order.*").expect(200);
  }

  @Test
  void aHeadersExchangeWithAnAlternateIsRefusedWhateverItsKeys() {
    peer.call(
        on -> on.exchangeDeclare(name, "headers", true, false, Map.of("alternate-exchange", "x")));
    peer.declareQueue(name, Map.of());
    peer.call(on -> on.queueBind(name, name, "a", Map.of("kind", "order")));

    assertThat(tap(admin, "a").expect(400).text()).contains("alternate exchange", "headers");
  }

  @Test
  void anAlternateExchangeFromAPolicyCountsToo() {
    peer.declareExchange(name, "direct");
    policy("exchanges", Map.of("alternate-exchange", "unrouted")).expect(201);

    assertThat(tap(admin, "a").expect(400).text()).contains("alternate exchange", "unrouted");
  }

  @Test
  void withoutTheManagementApiItFindsWhatArgumentsTell() {
    String url = RabbitMq.shared().newVirtualHost();
    try (NodeProcess node =
            NodeProcess.builder()
                .setting("squirrel.mq", "rabbitmq")
                .setting("squirrel.rabbitmq.url", url)
                .start();
        Peer app = new Peer(url)) {
      Calls calls = new Calls(node.admin());
      app.declareQueue("plain", Map.of());
      app.declareQueue("classic", RETURNING);
      assertThat(List.of("new", "classic", "plain"))
          .map(queue -> rejections(calls, queue))
          .containsExactly("returned", "returned", "unknown");
      String early = Wait.until(node::log, all -> all.contains("\"plain\" may drop the messages"));
      assertThat(early).containsOnlyOnce("may drop the messages");

      app.call(
          on -> on.exchangeDeclare(name, "direct", false, true, Map.of("alternate-exchange", "x")));
      assertThat(tap(node.admin(), "a").expect(400).text()).contains("alternate exchange");

      app.call(on -> on.exchangeDelete(name));
      app.declareExchange(name, "direct");
      tap(node.admin(), "a").expect(201);

      node.stop();
      app.call(on -> on.exchangeDelete(name));
      app.call(
          on -> on.exchangeDeclare(name, "direct", true, false, Map.of("alternate-exchange", "x")));
      node.restart();
      Wait.until(node::log, log -> log.contains("has an alternate exchange"));
    }
  }

  private static String rejections(Calls app, String queue) {
    return app.subscribe(queue, Calls.queue(queue, false)).path("rejections").asText();
  }

  private void awaitRejections(String state) {
    Wait.until(
        () -> admin.get("/v1/subscriptions/" + name).ok().path("rejections").asText(),
        state::equals);
  }

  private Api.Reply tap(Api app, String... keys) {
    return app.put("/v1/sources/" + name, Map.of("exchange", name, "keys", List.of(keys)));
  }

  private Api.Reply policy(String applyTo, Map<String, String> definition) {
    var policy = Map.of("pattern", "^" + name + "$", "apply-to", applyTo, "definition", definition);
    return RabbitMq.shared().management().put("/api/policies/%2F/" + name, policy);
  }
}
