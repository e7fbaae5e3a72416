package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SourceTest extends SharedNode {
  private final String path = "/v1/sources/" + name;

  @BeforeEach
  void subscribe() {
    squirrel.subscribe(name, Calls.push(receiver));
  }

  @Test
  void aTopicExchangeIsTappedAndItsOwnConsumersLoseNothing() {
    peer.declareExchange(name, "topic");
    peer.declareQueue(name, Map.of());
    peer.call(on -> on.queueBind(name, name, "#"));
    admin.put(path, Api.json("{exchange: '%s', keys: ['*.add', '*.add.#']}", name)).expect(201);

    peer.send(name, name + ".del", "not tapped");
    peer.send(name, name + ".add", Peer.properties().expiration("600000").build(), new byte[] {1});

    assertThat(receiver.await(1).get(0).header("Squirrel-Topic")).isEqualTo(name + ".add");
    assertThat(storedMessages()).hasSize(1);
    assertThat(peer.depth(name)).isEqualTo(2);
  }

  @Test
  void aFanoutExchangesEmptyKeyBecomesTheSourcesTopic() {
    peer.declareExchange(name, "fanout");
    admin.put(path, Api.json("{exchange: '%s', keys: [''], topic: '%s.all'}", name, name)).ok();

    peer.send(name, "", "x");

    assertThat(receiver.await(1).get(0).header("Squirrel-Topic")).isEqualTo(name + ".all");
  }

  @Test
  void aSourcesTenantAndHeadersReplaceTheProducers() {
    peer.declareExchange(name, "topic");
    admin
        .put(
            path,
            Api.json(
                "{exchange: '%s', keys: ['#'], tenant: 'acme', headers: {region: 'east'}}", name))
        .ok();
    Map<String, Object> own = Map.of("squirrel-tenant", "other", "Region", "west");

    peer.send(name, name + ".add", Peer.properties().headers(own).build(), new byte[] {1});

    var push = receiver.await(1).get(0);
    assertThat(push.header("Squirrel-Tenant")).isEqualTo("acme");
    assertThat(push.header("Squirrel-Header-region")).isEqualTo("east");
  }

  @Test
  void aSourceThatBecomesAWebhookIsUnbound() {
    peer.declareExchange(name, "topic");
    admin.put(path, Api.json("{exchange: '%s', keys: ['#']}", name)).expect(201);
    String bindings = "/api/exchanges/%2F/" + name + "/bindings/source";
    Wait.until(() -> RabbitMq.shared().management().get(bindings).ok(), found -> !found.isEmpty());

    admin.patch(path, Api.json("{type: 'webhook', topic: '%s'}", name)).expect(200);

    Wait.until(() -> RabbitMq.shared().management().get(bindings).ok(), JsonNode::isEmpty);
  }

  @Test
  void changingTheKeysOfADirectExchangeUnbindsTheOldOnes() {
    peer.declareExchange(name, "direct");
    admin.put(path, Api.json("{exchange: '%s', keys: ['%s.old']}", name, name)).expect(201);
    admin.put(path, Api.json("{exchange: '%s', keys: ['%s.new']}", name, name)).expect(200);

    peer.send(name, name + ".old", "old");
    peer.send(name, name + ".new", "new");

    assertThat(receiver.await(1).get(0).text()).isEqualTo("new");
    assertThat(storedMessages()).hasSize(1);
  }

  @Test
  void deletingASourceKeepsWhatItHadTappedAndLeavesNoQueue() {
    peer.declareExchange(name, "topic");
    admin.put(path, Api.json("{exchange: '%s', keys: ['#']}", name)).expect(201);
    assertThat(sourceQueues()).hasSize(1);
    peer.send(name, name, "last");

    admin.delete(path).expect(204);

    Wait.until(this::sourceQueues, List::isEmpty);
    assertThat(receiver.await(1).get(0).text()).isEqualTo("last");
  }

  @Test
  void anExchangeThatIsDeclaredAnewIsTappedAgain() {
    peer.declareExchange(name, "topic");
    admin.put(path, Api.json("{exchange: '%s', keys: ['#']}", name)).expect(201);

    peer.call(on -> on.exchangeDelete(name));
    peer.declareExchange(name, "topic");

    Wait.until(
        () -> {
          peer.send(name, name, "x");
          return receiver.requests().size();
        },
        pushes -> pushes > 0);
    assertThat(receiver.bodies()).containsOnly("x");
  }

  @Test
  void aSourceThatCannotWorkIsRefused() {
    assertThat(refusal("{exchange: 'misspelt', keys: ['#']}")).contains("misspelt", "not exist");
    assertThat(refusal("{exchange: 'squirrel', keys: ['#']}")).contains("already");
    assertThat(refusal("{exchange: 'amq.topic', keys: ['#.a.#.b.#']}")).contains("more than two");
  }

  private String refusal(String source) {
    return admin.put(path, Api.json(source)).expect(400).text();
  }

  private JsonNode storedMessages() {
    return admin.get("/v1/messages?topic=" + name + ".%23").ok().get("items");
  }

  private List<String> sourceQueues() {
    JsonNode queues = RabbitMq.shared().management().get("/api/queues/%2F?columns=name").ok();
    return queues.findValuesAsText("name").stream()
        .filter(queue -> queue.endsWith(".source." + name))
        .toList();
  }
}
