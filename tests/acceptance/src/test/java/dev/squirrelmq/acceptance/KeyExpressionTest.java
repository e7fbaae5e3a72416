package dev.squirrelmq.acceptance;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.Api;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A partner gets only orders above 100, and never the phone number, on any route. */
class KeyExpressionTest extends Scenario {
  private static final String PHONE = "138-0000-0000";
  private static final String SHOWN = "{\"amount\":150}";

  /** Takes a filter some milliseconds, and is true. */
  private static final String SLOW =
      "L.all(x, L.all(y, x == y))".replace("L", Collections.nCopies(40, 1).toString());

  private Caller partner;

  @BeforeEach
  void makeTheKey() {
    partner =
        app.newKey(
            "partner",
            "publish: ['#'], subscribe: ['#'], privateTargets: true",
            "filter: {when: 'data.amount > 100'}, transform: '{\"amount\": data.amount}'");
  }

  @Test
  void itsSubscriptionsSeeOnlyWhatTheKeyLeaves() {
    partner.subscribe("hook", receiver);
    Subscriber copying = partner.subscribe("copying", "transform: '[data]'");
    Subscriber probing = partner.subscribe("probing", "filter: {when: 'has(data.phone)'}");
    Subscriber failing = partner.subscribe("failing", "transform: 'data.phone'");
    order(50);
    String big = order(150);

    assertThat(receiver.await(1).get(0).text()).isEqualTo(SHOWN);
    assertThat(copying.takeOne().body()).isEqualTo("[" + SHOWN + "]");
    assertThat(failing.awaitDeath(big)).isEqualTo("rejected");
    assertThat(probing.pull()).isEmpty();
    assertThat(failing.listed("dead")).containsExactly(big);
    assertThat(receiver.ids()).containsExactly(big);
  }

  @Test
  void everyReadShowsTheTransformedMessageAndNothingOfAHiddenOne() {
    Subscriber work = partner.subscribe("work");
    String small = order(50, "tenant: 'acme', orderKey: 'k', idempotencyKey: 'small'");
    String big = order(150, "tenant: 'acme', orderKey: 'k'");
    work.awaitField("/stats/routed", 1);

    assertHidden(small);
    assertThat(partner.get("/v1/messages/" + big + "/body").text()).isEqualTo(SHOWN);
    assertThat(partner.trace(big).get("size").asInt()).isEqualTo(SHOWN.length());
    assertThat(partner.trace(big).get("contentType").asText()).isEqualTo("application/json");
    for (String query : List.of("", "topic=order", "tenant=acme", "orderKey=k", "state=routed")) {
      assertThat(partner.list("/v1/messages?" + query, "size"))
          .containsExactly("" + SHOWN.length());
    }
    assertThat(partner.messages("idempotencyKey=small")).isEmpty();
    assertThat(attempt("transform: 'data', messageId: '" + big + "'").text())
        .isEqualTo("{\"result\":" + SHOWN + "}");
    assertThat(work.count("replay", "all: true, again: true, dryRun: true")).isZero();
    assertThat(work.count("replay", Subscriber.ids(small))).isZero();
    assertThat(partner.subscribe("late").count("replay", "all: true")).isOne();
  }

  @Test
  void aSearchFindsOnlyWhatTheKeyLeavesAndAnErasureUncoversNothing() {
    Subscriber work = partner.subscribe("work");
    order(70, "orderKey: 'small'");
    String big = order(150);
    work.awaitField("/stats/routed", 1);
    app.subscribe("owners");
    app.publish("order", "{\"amount\": 1}");

    assertThat(app.messages("contains=" + PHONE)).hasSize(2);
    assertThat(partner.messages("contains=AMOUNT")).containsExactly(big);
    assertThat(partner.messages("contains=" + PHONE)).isEmpty();
    assertThat(partner.messages("contains=small&orderKey=small")).isEmpty();
    assertThat(partner.messages("delivery=pending")).containsExactly(big);

    app.patch("/v1/keys/partner", "filter: {when: 'data.amount > 200'}").expect(200);
    app.post("/v1/erase", "ids: ['" + big + "']").expect(200);
    assertHidden(big);
    app.get("/v1/messages/" + big + "/body").expect(410);
  }

  @Test
  void aHiddenMessageIsNotSeenEvenWhileItWaitsForItsExpressions() {
    Subscriber work = partner.subscribe("work", "filter: {when: '" + SLOW + "'}");
    List<?> ahead = Collections.nCopies(1000, Caller.envelope("order", "{\"amount\": 150}"));
    app.api().post("/v1/messages", ahead).expect(202);
    String small = order(50);

    assertHidden(small);
    assertThat(work.count("discard", "state: 'pending'", Subscriber.ids(small))).isZero();
    assertThat(work.listed("pending")).hasSize(1000).doesNotContain(small);
    JsonNode stats = work.get().get("stats");
    assertThat(stats.get("pending")).isEqualTo(stats.get("routed"));
    assertThat(partner.get("/v1/overview").ok().get("pending").asInt()).isLessThanOrEqualTo(1000);
  }

  @Test
  void aNarrowerFilterHidesWhatWasDeliveredOrWaits() {
    Subscriber work = partner.subscribe("work");
    String delivered = order(150);
    work.settle("ack", work.takeOne());
    String waiting = order(150);
    work.awaitField("/stats/pending", 1);

    app.patch("/v1/keys/partner", "filter: {when: 'data.amount > 200'}").expect(200);

    assertHidden(delivered);
    assertHidden(waiting);
    assertThat(work.pull()).isEmpty();
    assertThat(partner.list(work.path() + "/deliveries?limit=1", "messageId")).isEmpty();
    assertThat(work.count("replay", "all: true, again: true")).isZero();
  }

  @Test
  void aCursorNamesNoHiddenMessage() {
    Subscriber work = partner.subscribe("work", "topics: ['order']");
    List<String> shown = List.of(order(150, "tenant: 'acme'"), order(250, "tenant: 'acme'"));
    work.awaitField("/stats/routed", 2);
    // More than one page examines, so that the first page ends on one of them.
    List<?> others = Collections.nCopies(1000, json("{topic: 'refund', tenant: 'acme', data: 1}"));
    for (int i = 0; i < 6; i++) {
      app.api().post("/v1/messages", others).expect(202);
    }

    JsonNode first = partner.get("/v1/messages?tenant=acme").ok();
    String cursor = first.get("next").asText();
    assertThat(first.get("items")).isEmpty();
    assertThat(cursor).doesNotContainPattern("\\d{19}");
    assertThat(partner.messages("tenant=acme&limit=1")).containsExactlyInAnyOrderElementsOf(shown);
    String deliveries = work.path() + "/deliveries?limit=1";
    assertThat(partner.get(deliveries).ok().get("next").asText()).doesNotContainPattern("\\d{19}");
    assertThat(partner.list(deliveries, "messageId")).isEqualTo(shown);
    for (String wrong : List.of("x", cursor.substring(4), cursor.substring(4) + "AAAA")) {
      partner.get("/v1/messages?cursor=" + wrong).expect(400);
    }
  }

  @Test
  void aDeadLetterCopyIsNoWayRoundTheKey() {
    app.patch(
            "/v1/keys/partner",
            "transform: 'topic == \"order\" ? {\"amount\": data.amount} : data'")
        .expect(200);
    Subscriber work = partner.subscribe("work", "topics: ['order'], deadLetterTopic: 'dead'");
    Subscriber copies = partner.subscribe("copies", "topics: ['dead']");
    Subscriber friend =
        app.newKey("friend", "subscribe: ['dead']").subscribe("friend", "topics: ['dead']");
    Subscriber operators = app.subscribe("operators", "topics: ['dead']");
    order(150);

    work.settle("reject", work.takeOne());

    Pulled copy = copies.takeOne();
    assertThat(copy.body()).isEqualTo(SHOWN);
    assertThat(partner.get("/v1/messages/" + copy.id() + "/body").text()).isEqualTo(SHOWN);
    assertThat(friend.count("replay", "all: true")).isZero();
    assertThat(friend.pull()).isEmpty();
    assertThat(operators.takeOne().body()).contains(PHONE);
  }

  @Test
  void anErrorOfTheKeysExpressionsQuotesNothing() {
    app.patch("/v1/keys/partner", "transform: 'int(data.phone)'").expect(200);
    Subscriber work = partner.subscribe("work");
    String unfiltered = app.publish("order", "{\"phone\": \"" + PHONE + "\"}");
    String untransformed = order(150);

    work.awaitField("/stats/dead", 2);

    assertHidden(unfiltered);
    assertThat(work.listed("dead")).containsExactly(untransformed);
    for (Api.Reply reply :
        List.of(
            partner.get(work.path()),
            partner.get(work.path() + "/deliveries"),
            partner.get(work.path() + "/dead-groups"),
            partner.get("/v1/messages"),
            partner.get("/v1/messages/" + untransformed + "/body").expect(422),
            attempt("when: 'true', messageId: '" + untransformed + "'"))) {
      assertThat(reply.text())
          .contains("the key's transform failed: a value cannot be converted")
          .doesNotContain(PHONE, "phone");
    }
  }

  @Test
  void whatItPublishedItselfStaysAsItWasSent() {
    Subscriber work = partner.subscribe("work");
    String own = partner.publish("order", "not JSON");

    assertThat(work.takeOne().body()).isEqualTo("not JSON");
    assertThat(partner.get("/v1/messages/" + own + "/body").text()).isEqualTo("not JSON");
  }

  @Test
  void itCanNeitherReadNorChangeNorProbeItsExpressions() {
    assertThat(partner.get("/v1/me").text()).doesNotContain("amount");
    partner.get("/v1/keys/partner").expect(403);
    partner.patch("/v1/keys/partner", "transform: null").expect(403);
    partner.put("/v1/keys/other", "transform: 'data'").expect(403);
    String sample = "transform: 'data', message: {data: {amount: 1}}";
    assertThat(attempt(sample).ok()).isEqualTo(json("{result: {amount: 1}}"));
    attempt(sample + ", key: 'partner'").expect(403);

    assertThat(app.post("/v1/expressions/try", sample, "key: 'partner'").text())
        .contains("hides this message");
  }

  private String order(int amount, String... fields) {
    return app.publish(
        "order", "{\"amount\": %d, \"phone\": \"%s\"}".formatted(amount, PHONE), fields);
  }

  private Api.Reply attempt(String fields) {
    return partner.post("/v1/expressions/try", fields);
  }

  /** Each route answers as for a message that does not exist. */
  private void assertHidden(String id) {
    String path = "/v1/messages/" + id;
    for (Api.Reply reply :
        List.of(
            partner.get(path),
            partner.get(path + "/body"),
            partner.post(path + "/cancel"),
            partner.post(path + "/reschedule", "delay: '1h'"),
            attempt("transform: 'data', messageId: '" + id + "'"))) {
      assertThat(reply.expect(404).json().get("code").asText()).isEqualTo("message-not-found");
    }
    assertThat(partner.get("/v1/messages?limit=3").text()).doesNotContain(id);
  }
}
