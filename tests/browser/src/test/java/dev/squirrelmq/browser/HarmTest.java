package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Api;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The console does no more than its user has confirmed. */
class HarmTest extends ConsoleCase {
  private static final String ORDER = "{topic: 'order.add', data: 1}";

  @Test
  void aBulkActionTakesOnlyWhatItCounted() {
    pullSubscription("credit", "#");
    deadLetter("credit", "order.add", "early");
    Tab tab = open("dead");
    tab.press("Discard all");
    expect(tab.button(tab.dialog(), "Discard 1")).isEnabled();
    deadLetter("credit", "order.add", "late");
    tab.confirm("Discard 1");
    awaitStat("credit", "dead", 1);

    publishMany(3, ORDER);
    tab.visit(inApp("subscriptions/credit"));
    expect(tab.rows()).hasCount(3);
    tab.press("Discard all");
    expect(tab.button(tab.dialog(), "Discard 3")).isEnabled();
    publishMany(200, ORDER);
    tab.confirm("Discard 3");

    assertThat(subscription("credit").at("/stats/pending").asInt()).isEqualTo(200);
  }

  @Test
  void aReplayThatWouldOverflowTheBacklogIsRefused() {
    publishMany(49, ORDER);
    pullSubscription("credit", "#");
    api.patch("/v1/subscriptions/credit", json("{maxBacklog: 10}")).expect(200);
    Tab tab = open("subscriptions/credit");

    tab.press("Replay");

    expect(tab.dialog()).containsText("room for 10 of these 49");
    expect(tab.button(tab.dialog(), "Replay")).isDisabled();
  }

  @Test
  void anOwnerRotatesItsOwnKeyAndIsAskedBeforeASecondRotationEndsAGrace() {
    Api first = api.token(key("orders", "{role: 'owner'}"));
    Tab tab = openAs(api.post("/v1/keys/orders/rotate").ok().path("token").asText(), "access");

    tab.press("Rotate");
    expect(tab.dialog()).containsText("Another rotation ends it at once.");
    tab.fill("Keep the old one for", "0s");
    tab.press("Rotate");
    expect(tab.field("End it now")).isFocused();
    first.get("/v1/me").expect(200);
    tab.field("End it now").check();
    tab.press("Rotate");

    Locator shown = tab.role(AriaRole.GROUP, "Token").locator("code");
    String token = shown.textContent();
    tab.page()
        .waitForResponse(
            reply ->
                reply.ok()
                    && ("Bearer " + token).equals(reply.request().headers().get("authorization")),
            () -> {});
    expect(shown).hasText(token);
    first.get("/v1/me").expect(401);
  }

  @Test
  void aPublishCannotBeCancelledOnceSentAndIsStoredOnceAfterALostReply() {
    Tab tab = open("");
    List<Route> held = new ArrayList<>();
    tab.page().route("**/v1/messages", held::add);
    tab.press("Publish");
    tab.fill("Topic", "order.add");
    tab.fill("Body", "{}");

    tab.press("Publish");
    expect(tab.button(tab.dialog(), "Cancel")).isDisabled();
    tab.page().waitForCondition(() -> !held.isEmpty());
    held.get(0).fetch();
    held.get(0).abort();
    tab.page().unroute("**/v1/messages");
    expect(tab.dialog()).containsText("Squirrel does not answer.");
    tab.confirm("Publish");

    assertThat(api.get("/v1/messages").ok().path("items")).hasSize(1);
  }

  @Test
  void aRescheduleRefusesThePastAndKeepsSomebodyElsesMove() {
    String id = publish("{topic: 'ticket.expire', data: 1, delay: '1h'}");
    Tab tab = open("scheduled");
    tab.press("Reschedule");
    tab.field("At a time").check();
    tab.dialog().locator("[name=at]").fill("2020-01-01T08:00");
    tab.press("Reschedule");
    expect(tab.dialog()).containsText("That time has passed.");

    JsonNode moved = api.post("/v1/messages/" + id + "/reschedule", json("{delay: '9h'}")).ok();
    tab.field("Now").check();
    tab.press("Reschedule");

    expect(tab.dialog()).containsText("Somebody else changed this");
    assertThat(trace(id).path("deliverAt")).isEqualTo(moved.path("deliverAt"));
  }

  @Test
  void signingOutEndsTheSessionInEveryTab() {
    Tab tab = newTab(NODE.url(), desktop());
    tab.visit(inApp(""));
    tab.field("Stay signed in on this device").check();
    tab.signIn(NODE.adminToken());
    expect(tab.title()).hasText("Overview");
    Page second = tab.page().context().newPage();
    second.navigate(tab.page().url());
    expect(second.locator("h1")).hasText("Overview");

    tab.press("Sign out");

    expect(second.locator("h1")).hasText("Sign in");
  }

  @Test
  void theSubscriptionOfADeletedKeySaysSoAndIsNotResumedByOneClick() {
    key("acme", "{subscribe: ['#']}");
    api.put(
            "/v1/subscriptions/theirs",
            json("{topics: ['#'], target: {type: 'pull'}, owner: 'acme'}"))
        .expect(201);
    api.delete("/v1/keys/acme").expect(204);
    Tab tab = open("");
    expect(tab.main()).containsText("Paused because its key was deleted.");
    expect(tab.button(tab.main(), "Resume")).hasCount(0);

    tab.role(AriaRole.LINK, "theirs").click();
    tab.press("Resume");

    expect(tab.dialog()).containsText("would go to the target that it had then");
    assertThat(subscription("theirs").path("paused").asBoolean()).isTrue();
  }

  @Test
  void onboardingSplitsAtCommasKeepsItsFieldsAndLetsAnEndpointBeCorrected() {
    Tab tab = open("access");
    tab.press("Onboard a partner");
    tab.fill("Name", "acme");
    tab.fill("May publish to", "a.b,c.d");
    tab.fill("May subscribe to", "a.b，c.d");
    tab.fill("Tenants", "acme, north shop");
    tab.fill("Their endpoint (optional)", "partner/hook");

    tab.field("Owner").check();
    expect(tab.field("Tenants")).hasCount(0);
    tab.field("Partner").check();
    tab.press("Create the key");
    expect(tab.refusal("Their endpoint (optional)")).containsText("It must be a whole URL");
    tab.fill("Their endpoint (optional)", receiver.url());
    tab.press("Create the key");
    tab.confirm("Done");

    JsonNode key = api.get("/v1/keys/acme").ok();
    assertThat(key.path("publish")).isEqualTo(json("['a.b', 'c.d']"));
    assertThat(key.path("tenants")).isEqualTo(json("['acme', 'north shop']"));
    assertThat(subscription("acme").path("topics")).isEqualTo(json("['a.b', 'c.d']"));
  }
}
