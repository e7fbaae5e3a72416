package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.column;
import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Response;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoutingTest extends Scenario {
  private List<String> routedTo(String topic, String... fields) {
    return column(app.trace(app.publish(topic, "x", fields)).get("deliveries"), "subscription");
  }

  @Test
  void patternsMatchAsInRabbitMq() {
    app.subscribe("exact", "topics: ['order.add']");
    app.subscribe("one", "topics: ['order.*']");
    app.subscribe("any", "topics: ['order.#']");
    app.subscribe("middle", "topics: ['order.#.refund']");
    app.subscribe("two", "topics: ['*.*']");
    app.subscribe("chinese", "topics: ['订单.*']");

    assertThat(routedTo("order")).containsExactlyInAnyOrder("any");
    assertThat(routedTo("order.add")).containsExactlyInAnyOrder("exact", "one", "any", "two");
    assertThat(routedTo("order.refund")).containsExactlyInAnyOrder("one", "any", "middle", "two");
    assertThat(routedTo("order.a.b.refund")).containsExactlyInAnyOrder("any", "middle");
    assertThat(routedTo("Order.add")).containsExactlyInAnyOrder("two");
    assertThat(routedTo("订单.新增")).containsExactlyInAnyOrder("chinese", "two");
    assertThat(routedTo("orders")).isEmpty();
  }

  @Test
  void severalMatchingPatternsGiveOneDelivery() {
    Subscriber many = app.subscribe("many", "topics: ['a.b', 'a.*', '#', '#.#', '#.b']");
    JsonNode reply = app.tryPublish("a.b", "x").ok();

    assertThat(reply.get("subscriptions").intValue()).isEqualTo(1);
    assertThat(many.pull()).hasSize(1);
  }

  @Test
  void aPatternFullOfWildcardsIsMatchedWithoutBacktracking() {
    app.subscribe("wild", "topics: ['" + "#.a.".repeat(60) + "z']");

    assertThat(routedTo("a.".repeat(120) + "y")).isEmpty();
    assertThat(routedTo("a.".repeat(120) + "z")).containsExactly("wild");
  }

  @Test
  void aPublishIsRoutedByTheSettingsThatWereAnsweredBeforeIt() {
    Subscriber moving = app.subscribe("moving", "topics: ['t0']");
    for (int n = 1; n <= 10; n++) {
      moving.patch("topics: ['t" + n + "']");
      assertThat(routedTo("t" + n)).containsExactly("moving");
      assertThat(routedTo("t" + (n - 1))).isEmpty();
    }
  }

  @Test
  void everyValueOfAFilterMustBeEqual() {
    app.subscribe("north", "filter: {tenant: 'acme', headers: {region: 'north', tier: 'gold'}}");

    assertThat(routedTo("a", "tenant: 'acme', headers: {REGION: 'north', tier: 'gold', x: 'y'}"))
        .containsExactly("north");
    assertThat(routedTo("a", "tenant: 'acme', headers: {region: 'North', tier: 'gold'}")).isEmpty();
    assertThat(routedTo("a", "tenant: 'acme', headers: {region: 'north'}")).isEmpty();
    assertThat(routedTo("a", "headers: {region: 'north', tier: 'gold'}")).isEmpty();
  }

  @Test
  void eachSubscriptionHasABacklogOfItsOwn() {
    try (Receiver hanging = Receiver.start(request -> Response.silence())) {
      Subscriber stuck = app.subscribe("stuck", hanging);
      app.subscribe("healthy", receiver);
      List<String> ids = app.publishMany(200, "a");

      receiver.await(200);
      assertThat(receiver.ids()).containsExactlyInAnyOrderElementsOf(ids);
      stuck.awaitField("/stats/pending", 200);
    }
  }

  @Test
  void nothingCrossesApps() {
    Caller other = new Caller(node.newApp());
    Subscriber theirs = other.subscribe("all");
    app.subscribe("all");

    String id = app.publish("a", "x", "idempotencyKey: 'k', orderKey: 'o'");

    assertThat(theirs.pull()).isEmpty();
    other.get("/v1/messages/" + id).expect(404);
    other.get("/v1/messages/key:k").expect(404);
    assertThat(theirs.count("replay", "all: true")).isZero();
    assertThat(theirs.count("replay", Subscriber.ids(id))).isZero();
    String second = other.publish("a", "y", "idempotencyKey: 'k', orderKey: 'o'");
    assertThat(theirs.takeOne().id()).isEqualTo(second).isNotEqualTo(id);
  }

  @Test
  void theRoutesOfATopicCanBeAskedFor() {
    app.subscribe("orders", "topics: ['order.#']");
    app.subscribe("acme", "filter: {tenant: 'acme'}");

    assertThat(app.get("/v1/routes?topic=order.add").ok())
        .isEqualTo(json("{subscriptions: ['orders']}"));
    assertThat(app.get("/v1/routes?topic=user&tenant=acme").ok())
        .isEqualTo(json("{subscriptions: ['acme']}"));
  }
}
