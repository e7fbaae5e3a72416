package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.target;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.Wait;
import org.junit.jupiter.api.Test;

class KeyTest extends Scenario {
  private static final String EVERYTHING = "publish: ['#'], subscribe: ['#']";

  private Caller rotate(String... fields) {
    return app.withToken(app.post("/v1/keys/partner/rotate", fields).ok().get("token").asText());
  }

  @Test
  void onlyTheReplyThatMakesAKeyCarriesItsToken() {
    String token = app.put("/v1/keys/partner").expect(201).json().get("token").asText();

    JsonNode edited = app.put("/v1/keys/partner", EVERYTHING).expect(200).json();

    assertThat(edited.hasNonNull("token")).isFalse();
    assertThat(edited.get("role").asText()).isEqualTo("client");
    assertThat(app.get("/v1/keys/partner").text()).doesNotContain(token);
    assertThat(app.get("/v1/keys").text()).doesNotContain(token);
    app.withToken(token).publish("a", "x");
    assertThat(node.log()).doesNotContain(token, node.adminToken());
  }

  @Test
  void noKeyTakesTheAdminsName() {
    assertThat(app.put("/v1/keys/admin").status()).isIn(400, 403, 409);
  }

  @Test
  void theOldTokenWorksUntilTheGraceEnds() {
    Caller first = app.newKey("partner", EVERYTHING);
    Subscriber own = first.subscribe("own");
    String id = first.publish("a", "x", "idempotencyKey: 'k'");

    Caller second = rotate();
    first.get("/v1/me").expect(200);
    assertThat(second.publish("a", "x", "idempotencyKey: 'k'")).isEqualTo(id);
    Caller third = rotate("grace: '500ms'");

    Wait.until(() -> second.get("/v1/me"), reply -> reply.status() == 401);
    assertThat(own.as(third).takeOne().id()).isEqualTo(id);
  }

  @Test
  void aRotationWithoutGraceEndsEveryOlderToken() {
    Caller first = app.newKey("partner");
    Caller second = rotate();

    Caller third = rotate("grace: '0s'");

    first.get("/v1/me").expect(401);
    second.get("/v1/me").expect(401);
    third.get("/v1/me").expect(200);
  }

  @Test
  void deletingAKeyPausesItsSubscriptionsAndKeepsTheirBacklog() {
    Caller partner = app.newKey("partner", EVERYTHING);
    Subscriber kept = partner.subscribe("kept").as(app);
    String id = app.publish("a", "x");

    app.delete("/v1/keys/partner").expect(204);

    partner.get("/v1/me").expect(401);
    assertThat(kept.get().get("paused").asBoolean()).isTrue();
    assertThat(kept.listed("pending")).containsExactly(id);
  }

  @Test
  void aNewKeyOfTheSameNameInheritsNothingUntilItIsMadeTheOwner() {
    Caller old = app.newKey("partner", EVERYTHING);
    Subscriber left = old.subscribe("left").as(app);
    String id = old.publish("a", "x", "idempotencyKey: 'k'");
    app.delete("/v1/keys/partner").expect(204);

    Caller fresh = app.newKey("partner", EVERYTHING);
    app.api().put(left.path(), left.get()).expect(200);

    fresh.get(left.path()).expect(404);
    fresh.get("/v1/messages/" + id).expect(404);
    fresh.get("/v1/messages/key:k").expect(404);
    assertThat(fresh.messages("")).isEmpty();
    assertThat(fresh.publish("b", "y", "idempotencyKey: 'k'")).isNotEqualTo(id);

    Caller heir = app.newKey("heir", EVERYTHING);
    left.patch("owner: 'heir'");
    left.as(heir).act("resume");
    assertThat(left.as(heir).takeOne().id()).isEqualTo(id);
  }

  @Test
  void aLongPollDoesNotOutliveItsKey() {
    Caller partner = app.newKey("partner", EVERYTHING);
    Subscriber work = partner.subscribe("work");
    var poll = partner.api().sendAsync("POST", work.path() + "/pull", Caller.object("wait: '60s'"));
    work.as(app).awaitOpenPulls(1);

    app.delete("/v1/keys/partner").expect(204);
    work.as(app).patch("owner: 'admin'");
    work.as(app).act("resume");
    app.publish("a", "confidential");

    assertThat(poll.join().text()).doesNotContain("confidential");
  }

  @Test
  void narrowingAKeyStopsWhatItMayNoLongerReceiveAndKeepsTheRest() {
    Caller partner = app.newKey("partner", "subscribe: ['order.#']");
    Subscriber orders = partner.subscribe("orders", "topics: ['order.#']");
    String before = app.publish("order.del", "x");

    app.put("/v1/keys/partner", "subscribe: ['order.add'], tenants: ['acme']").expect(200);

    app.publish("order.del", "x", "tenant: 'acme'");
    app.publish("order.add", "x", "tenant: 'other'");
    String allowed = app.publish("order.add", "x", "tenant: 'acme'");
    assertThat(orders.count("replay", "all: true")).isZero();
    assertThat(orders.pull()).extracting(Pulled::id).containsExactly(before, allowed);
  }

  @Test
  void onlyTheAdminGrantsPrivateTargets() {
    Caller owner = app.newKey("owner", "role: 'owner', privateTargets: true");

    owner.put("/v1/keys/partner", "privateTargets: true").expect(403);
    owner.put("/v1/keys/partner").expect(201);
    owner.put("/v1/keys/partner", "privateTargets: true").expect(403);
  }

  @Test
  void anOwnerCannotGainPrivateTargetsThroughAKeyThatHasThem() {
    Caller owner = app.newKey("owner", "role: 'owner'");
    app.newKey("trusted", EVERYTHING, "privateTargets: true");

    owner.post("/v1/keys/trusted/rotate").expect(403);
    owner.trySubscribe("hook", target(receiver), "owner: 'trusted'").expect(403);
  }

  @Test
  void aLiteralLoopbackTargetNeedsPrivateTargets() {
    app.newKey("owner", "role: 'owner'").trySubscribe("hook", target(receiver)).expect(403);
    app.newKey("client", EVERYTHING).trySubscribe("hook", target(receiver)).expect(403);

    Caller trusted = app.newKey("trusted", EVERYTHING, "privateTargets: true");
    trusted.subscribe("hook", receiver).await(app.publish("a", "x"), "delivered");
  }

  @Test
  void aNameThatLeadsToLoopbackIsStoppedWhenItConnects() {
    String byName = target(receiver).replace("127.0.0.1", "localhost");
    Subscriber allowed = app.subscribe("allowed", byName, "topics: ['warm']");
    allowed.await(app.publish("warm", "x"), "delivered");

    Subscriber hook = app.newKey("client", EVERYTHING).subscribe("hook", byName, NO_RETRY);

    hook.awaitAttempts(app.publish("a", "secret"), 1);
    assertThat(receiver.bodies()).containsExactly("x");
  }

  @Test
  void aClientMayEditAroundATargetThatTheAdminSetButNotMoveIt() {
    Caller client = app.newKey("client", EVERYTHING);
    Subscriber hook = app.subscribe("hook", receiver, "owner: 'client'").as(client);

    client.api().put(hook.path(), hook.get()).expect(200);
    hook.patch("concurrency: 2");
    hook.await(app.publish("a", "x"), "delivered");

    client.patch(hook.path(), "target: {url: '" + receiver.url() + "/other'}").expect(403);
  }
}
