package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.column;
import static dev.squirrelmq.acceptance.Caller.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClientKeyTest extends Scenario {
  private static final String EVERYTHING = "publish: ['#'], subscribe: ['#']";

  @Test
  void byDefaultAClientMayDoNothing() {
    Caller partner = app.newKey("partner");

    partner.tryPublish("a", "x").expect(403);
    partner.trySubscribe("work", "topics: ['a']").expect(403);
  }

  @Test
  void aClientPublishesWithinItsPatternsAndABatchThatStraysIsRefusedWhole() {
    Caller partner = app.newKey("partner", "publish: ['order.*']");
    String id = partner.publish("order.add", "x");

    partner.tryPublish("order.add.more", "x").expect(403);
    var batch = List.of(envelope("order.add", "x"), envelope("user.add", "x"));
    partner.api().post("/v1/messages", batch).expect(403);
    assertThat(app.messages("")).containsExactly(id);
  }

  @Test
  void itsSubscribePatternsMustCoverEveryTopicThatASubscriptionCouldGet() {
    Caller partner = app.newKey("partner", "subscribe: ['order.*', 'user.#']");
    Subscriber work = partner.subscribe("work", "topics: ['order.add']");

    for (String covered : List.of("order.*", "user", "user.#", "user.*.#.x")) {
      work.patch("topics: ['" + covered + "']");
    }
    for (String wider : List.of("order.#", "order", "*.add", "#", "#.user")) {
      partner.patch(work.path(), "topics: ['user', '" + wider + "']").expect(403);
    }
  }

  @Test
  void withTenantsItPublishesAndReceivesOnlyTheirs() {
    Caller partner = app.newKey("partner", EVERYTHING, "tenants: ['acme', 'beta']");
    Subscriber work = partner.subscribe("work");

    partner.tryPublish("a", "x", "tenant: 'other'").expect(403);
    partner.tryPublish("a", "x").expect(403);
    app.publish("a", "x", "tenant: 'other'");
    app.publish("a", "x");
    String own = partner.publish("a", "x", "tenant: 'acme'");
    String theirs = app.publish("a", "x", "tenant: 'beta'");

    assertThat(work.count("replay", "all: true")).isZero();
    assertThat(work.pull()).extracting(Pulled::id).containsExactly(own, theirs);
  }

  @Test
  void anEmptyListOfTenantsAllowsNone() {
    Caller partner = app.newKey("partner", EVERYTHING, "tenants: []");

    partner.tryPublish("a", "x", "tenant: 'acme'").expect(403);
    partner.tryPublish("a", "x").expect(403);
  }

  @Test
  void itSeesWhatItPublishedOrReceivedAndOnlyItsOwnDeliveries() {
    Caller partner = app.newKey("partner", EVERYTHING);
    partner.subscribe("own", "topics: ['shared']");
    app.subscribe("internal");
    String published = partner.publish("up", "x");
    String received = app.publish("shared", "for both");
    String hidden = app.publish("private", "x", "idempotencyKey: 'k', tenant: 't'");

    assertThat(partner.messages("limit=1")).containsExactly(received, published);
    assertThat(partner.messages("idempotencyKey=k")).isEmpty();
    assertThat(partner.messages("tenant=t")).isEmpty();
    assertThat(partner.get("/v1/messages").text()).doesNotContain("internal");
    assertThat(partner.list("/v1/subscriptions", "name")).containsExactly("own");
    assertThat(partner.get("/v1/routes?topic=shared").text()).doesNotContain("internal");
    assertThat(partner.trace(published).get("deliveries")).isEmpty();
    assertThat(column(partner.trace(received).get("deliveries"), "subscription"))
        .containsExactly("own");
    assertThat(partner.get("/v1/messages/" + received + "/body").text()).isEqualTo("for both");
    partner.get("/v1/messages/" + hidden).expect(404);
    partner.get("/v1/messages/" + hidden + "/body").expect(404);
  }

  @Test
  void itStillSeesWhatItHasAcknowledgedButCannotCancelIt() {
    Caller partner = app.newKey("partner", EVERYTHING);
    Subscriber own = partner.subscribe("own");
    String id = app.publish("a", "x");
    own.settle("ack", own.takeOne());

    assertThat(partner.messages("")).containsExactly(id);
    partner.post("/v1/messages/" + id + "/cancel").expect(403);
  }

  @Test
  void itCannotReplayWhatWasPublishedBeforeItsKeyWasMade() {
    String earlier = app.publish("a", "x");
    Wait.untilPast(app.publishedAt(earlier));
    Caller partner = app.newKey("partner", EVERYTHING);
    String later = app.publish("a", "x");
    Subscriber own = partner.subscribe("own");

    assertThat(own.count("replay", Subscriber.ids(earlier), "dryRun: true")).isZero();
    assertThat(own.count("replay", "from: '2001-01-01T00:00:00Z', again: true")).isEqualTo(1);
    assertThat(own.pull()).extracting(Pulled::id).containsExactly(later);
  }

  @Test
  void onlyTheAdminAndOwnersNameAnOwnerAndEditsKeepIt() {
    Caller partner = app.newKey("partner", EVERYTHING);
    app.newKey("other", EVERYTHING);
    partner.trySubscribe("gift", "owner: 'other'").expect(403);
    partner.trySubscribe("gift", "owner: 'admin'").expect(403);
    assertThat(app.trySubscribe("gift", "owner: 'nobody'").status()).isIn(400, 404, 422);

    Subscriber gift = app.newKey("owner", "role: 'owner'").subscribe("gift", "owner: 'partner'");
    app.trySubscribe("gift", "ttl: '1h'").expect(200);

    assertThat(gift.as(partner).get().get("owner").asText()).isEqualTo("partner");
    partner.patch(gift.path(), "owner: 'other'").expect(403);
  }

  @Test
  void aDeadLetterTopicNeedsTheRightToPublishThereNowAndWhenItIsUsed() {
    Caller partner = app.newKey("partner", "subscribe: ['a'], publish: ['dead.partner']");
    partner.trySubscribe("own", "topics: ['a'], deadLetterTopic: 'order.add'").expect(403);
    Subscriber own = partner.subscribe("own", "topics: ['a'], deadLetterTopic: 'dead.partner'");
    app.publishMany(2, "a");
    own.settle("reject", own.takeOne());
    assertThat(app.messages("topic=dead.partner")).hasSize(1);

    app.put("/v1/keys/partner", "subscribe: ['a']").expect(200);
    own.settle("reject", own.takeOne());

    assertThat(own.listed("dead")).hasSize(2);
    assertThat(app.messages("topic=dead.partner")).hasSize(1);
  }

  @Test
  void itsTestMessagesDoNotReachADeadLetterTopicThatOnlyTheAdminMayPublishTo() {
    Caller partner = app.newKey("partner", "subscribe: ['a']");
    Subscriber own =
        app.subscribe("own", "topics: ['a'], owner: 'partner', deadLetterTopic: 'dead'")
            .as(partner);
    Subscriber morgue = app.subscribe("morgue", "topics: ['dead']");
    own.act("test", "topic: 'a', body: 'forged'");
    app.publish("a", "real");

    own.answer("reject", own.take(2));

    assertThat(morgue.pull()).extracting(Pulled::body).containsExactly("real");
  }

  @Test
  void aTestMessageOfAClientReachesNobodyElseEvenByReplay() {
    Caller partner = app.newKey("partner", "subscribe: ['order.#']");
    Subscriber own = partner.subscribe("own", "topics: ['order.#']");
    Subscriber internal = app.subscribe("internal");

    own.act("test", "topic: 'order.add', body: 'forged'");

    assertThat(internal.count("replay", "all: true")).isZero();
    assertThat(own.pull()).hasSize(1);
  }
}
