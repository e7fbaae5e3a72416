package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.column;
import static dev.squirrelmq.acceptance.Caller.envelope;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.TcpProxy;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdempotencyTest extends Scenario {
  private static final String KEY = "idempotencyKey: 'k'";

  @Test
  void aRepeatStoresNothingAndGetsTheFirstId() {
    Subscriber all = app.subscribe("all");
    String id = app.publish("a", "x", KEY);

    JsonNode repeat = app.tryPublish("a", "x", KEY).expect(202).json();

    assertThat(repeat.get("id").asText()).isEqualTo(id);
    assertThat(repeat.get("duplicate").booleanValue()).isTrue();
    assertThat(all.pull()).hasSize(1);
  }

  @Test
  void aRepeatTellsThePresentStateAndKeepsTheFirstDueTime() {
    JsonNode first = app.tryPublish("a", "x", KEY, "delay: '1h'").ok();
    JsonNode repeat = app.tryPublish("a", "x", KEY, "delay: '2h'").ok();
    assertThat(repeat.get("deliverAt")).isEqualTo(first.get("deliverAt"));

    app.post("/v1/messages/key:k/cancel").expect(200);

    assertThat(app.tryPublish("a", "x", KEY).ok().get("state").asText()).isEqualTo("cancelled");
  }

  @Test
  void anotherMessageUnderTheSameKeyIsRefused() {
    String id = app.publish("a", "x", KEY);

    app.tryPublish("b", "x", KEY).expect(422);
    app.tryPublish("a", "y", KEY).expect(422);
    app.tryPublish("a", "x", KEY, "tenant: 't'").expect(422);
    app.tryPublish("a", "x", KEY, "orderKey: 'o'").expect(422);
    assertThat(app.publish("a", "x", KEY, "headers: {try: '2'}")).isEqualTo(id);
    assertThat(app.messages("")).containsExactly(id);
  }

  @Test
  void racingRepeatsAllGetOneId() {
    Subscriber all = app.subscribe("all");
    for (int round = 0; round < 5; round++) {
      String key = "idempotencyKey: 'k" + round + "'";
      List<JsonNode> replies = Race.of(12, n -> app.tryPublish("a", "x", key).expect(202).json());

      assertThat(replies.stream().map(reply -> reply.get("id")).distinct()).hasSize(1);
      assertThat(replies).filteredOn(reply -> !reply.get("duplicate").asBoolean()).hasSize(1);
    }
    assertThat(all.pull()).hasSize(5);
  }

  @Test
  void ofRacingDifferentMessagesOneWins() {
    List<Integer> statuses = Race.of(12, n -> app.tryPublish("a", "body " + n, KEY).status());

    assertThat(statuses).containsOnlyOnce(202).containsOnly(202, 422);
    assertThat(app.messages("")).hasSize(1);
  }

  @Test
  void aBatchMayRepeatItselfAndEarlierMessages() {
    String earlier = app.publish("a", "x", KEY);
    var twice = envelope("a", "y", "idempotencyKey: 'new'");

    JsonNode replies =
        app.api().post("/v1/messages", List.of(twice, envelope("a", "x", KEY), twice)).ok();

    assertThat(column(replies, "duplicate")).containsExactly("false", "true", "true");
    String added = replies.get(0).get("id").asText();
    assertThat(column(replies, "id")).containsExactly(added, earlier, added);
    assertThat(app.messages("")).hasSize(2);
  }

  @Test
  void aBatchThatContradictsItselfIsRefusedWhole() {
    var batch = List.of(envelope("a", "x", KEY), envelope("a", "y", KEY));
    app.api().post("/v1/messages", batch).expect(422);
    assertThat(app.messages("")).isEmpty();
  }

  @Test
  void aKeyBelongsToItsPublisher() {
    Caller one = app.newKey("one", "publish: ['#']");
    Caller two = app.newKey("two", "publish: ['#']");
    String first = one.publish("a", "x", KEY);
    two.get("/v1/messages/key:k").expect(404);
    String second = two.publish("a", "y", KEY);

    assertThat(second).isNotEqualTo(first);
    assertThat(one.trace("key:k").get("id").asText()).isEqualTo(first);
    assertThat(app.trace("key:k?publisher=two").get("id").asText()).isEqualTo(second);
    assertThat(two.get("/v1/messages/key:k?publisher=one").status()).isIn(403, 404);
    app.get("/v1/messages/key:k").expect(404);
    String third = app.publish("a", "z", KEY);
    Caller owner = app.newKey("owner", "role: 'owner'");
    assertThat(owner.trace("key:k?publisher=admin").get("id").asText()).isEqualTo(third);
  }

  @Test
  void anOwnersKeyReferenceFindsTheOneOtherOwnersMessageOnEveryRoute() {
    Caller payments = app.newKey("payments", "role: 'owner'");
    Caller partner = app.newKey("partner", "publish: ['#']");
    String id = app.newKey("orders", "role: 'owner'").publish("a", "x", KEY, "delay: '1h'");

    partner.get("/v1/messages/key:k").expect(404);
    partner.get("/v1/messages/key:k/body").expect(404);
    partner.post("/v1/messages/key:k/reschedule", "delay: '2h'").expect(404);
    partner.post("/v1/messages/key:k/cancel").expect(404);
    partner.publish("a", "a partner's key causes no doubt", KEY, "delay: '1h'");

    assertThat(payments.trace("key:k").get("id").asText()).isEqualTo(id);
    assertThat(payments.get("/v1/messages/key:k/body").expect(200).text()).isEqualTo("x");
    payments.get("/v1/messages/key:k?publisher=payments").expect(404);
    payments.post("/v1/messages/key:k/reschedule", "delay: '2h'").expect(200);
    payments.post("/v1/messages/key:k/cancel").expect(200);
    assertThat(app.state(id)).isEqualTo("cancelled");
  }

  @Test
  void aKeyThatSeveralOtherOwnersHaveUsedIsRefusedAndTheCallersOwnComesFirst() {
    Caller payments = app.newKey("payments", "role: 'owner'");
    app.newKey("orders", "role: 'owner'").publish("a", "x", KEY, "delay: '1h'");
    app.publish("a", "x", KEY, "delay: '1h'");

    assertThat(payments.post("/v1/messages/key:k/cancel").expect(409).text())
        .contains("ambiguous-key", "admin, orders");

    String own = payments.publish("a", "x", KEY);
    assertThat(payments.trace("key:k").get("id").asText()).isEqualTo(own);
  }

  @Test
  void aRepeatPassesWhateverTheLimitsAreByThen() {
    Subscriber all = app.subscribe("all");
    Caller partner = app.newKey("partner", "publish: ['#'], ratePerSecond: 0.001");
    String id = partner.publish("a", "x", KEY, "mandatory: true");
    partner.tryPublish("a", "other").expect(429);
    assertThat(partner.publish("a", "x", KEY)).isEqualTo(id);

    app.put(app.appPath(), "maxPending: 0").ok();
    app.delete(all.path() + "?force=true").expect(204);

    assertThat(partner.publish("a", "x", KEY, "mandatory: true")).isEqualTo(id);
  }

  @Test
  void aPublishWhoseReplyWasLostIsSafeToRepeat() {
    try (TcpProxy proxy = TcpProxy.to(node.port())) {
      Caller throughProxy = new Caller(app.api().at(proxy.url()));
      proxy.dropReplyTo("idempotencyKey");
      assertThatThrownBy(() -> throughProxy.publish("a", "x", KEY))
          .isInstanceOf(UncheckedIOException.class);

      assertThat(throughProxy.tryPublish("a", "x", KEY).ok().get("duplicate").asBoolean()).isTrue();
      assertThat(app.messages("")).hasSize(1);
    }
  }
}
