package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Wait;
import org.junit.jupiter.api.Test;

class PartnerTest extends ConsoleCase {
  @Test
  void onboardingEndsWithATokenAndACurlLineThatWorksWhenPasted() {
    Tab tab = open("access");
    tab.press("Onboard a partner");
    tab.fill("Name", "acme");
    tab.fill("May publish to", "it's$HOME.#");
    tab.fill("May subscribe to", "it's$HOME.*");
    tab.fill("Tenants", "北方 shop");
    tab.fill("Their endpoint (optional)", receiver.url());
    tab.press("Create the key");

    String token = tab.role(AriaRole.GROUP, "Token").locator("code").textContent();
    String curl = tab.role(AriaRole.GROUP, "A first call").locator("code").textContent();
    ChildProcess.run(new ProcessBuilder("sh", "-c", curl + " --fail"));

    JsonNode message = trace(receiver.await(1).get(0).id());
    assertThat(message.path("topic").asText()).isEqualTo("it's$HOME.test");
    assertThat(message.path("tenant").asText()).isEqualTo("北方 shop");
    assertThat(message.path("publishedBy").asText()).isEqualTo("acme");
    expect(tab.dialog())
        .containsText(api.token(token).get("/v1/subscriptions/acme").ok().path("secret").asText());
    tab.confirm("Done");
    assertThat(tab.page().content()).doesNotContain(token);
  }

  @Test
  void keepForIsSetOnAKeyAndATraceNamesItAsTheReason() {
    Api partner = api.token(key("acme", "{subscribe: ['#']}"));
    partner.put("/v1/subscriptions/mine", json("{topics: ['#'], target: {type: 'pull'}}")).ok();
    String id = publish("{topic: 'order.add', data: 1}");
    Tab tab = open("access");

    tab.press(tab.row("acme"), "Edit");
    expect(tab.field("Keep undelivered messages for")).hasValue("14d");
    tab.fill("Keep undelivered messages for", "1s");
    tab.confirm("Save");

    Wait.until(() -> trace(id), trace -> trace.at("/deliveries/0/discardReason").isTextual());
    tab.search(id);
    expect(tab.main()).containsText("time limit (keepFor)");
  }

  @Test
  void aKeyIsNarrowedRotatedAndDeleted() {
    Api old = api.token(key("acme", "{publish: ['#'], tenants: []}"));
    Tab tab = open("access");

    tab.press(tab.row("acme"), "Edit");
    tab.fill("May publish to", "acme.#");
    tab.confirm("Save");
    JsonNode edited = api.get("/v1/keys/acme").ok();
    assertThat(edited.path("publish")).isEqualTo(json("['acme.#']"));
    assertThat(edited.path("tenants")).isEqualTo(json("[]"));

    tab.press(tab.row("acme"), "Rotate");
    tab.fill("Keep the old one for", "0s");
    tab.press("Rotate");
    Api fresh = api.token(tab.role(AriaRole.GROUP, "Token").locator("code").textContent());
    tab.confirm("Done");
    fresh.get("/v1/me").expect(200);
    old.get("/v1/me").expect(401);

    tab.press(tab.row("acme"), "Delete");
    tab.confirm("Delete");
    fresh.get("/v1/me").expect(401);
  }

  @Test
  void aPartnerSubscribesAndPublishesAndSeesNothingOfOthers() {
    pullSubscription("internal", "#");
    String hidden = publish("{topic: 'payroll.run', data: 1}");
    Tab tab =
        openAs(
            key("acme", "{publish: ['acme.#'], subscribe: ['acme.#'], tenants: ['acme']}"),
            "access");
    expect(tab.role(AriaRole.NAVIGATION, "Pages").getByRole(AriaRole.LINK))
        .hasText(
            new String[] {
              "Overview",
              "Routing map",
              "Subscriptions",
              "Messages",
              "Scheduled",
              "Dead letters",
              "My access"
            });
    expect(tab.main()).containsText("acme.#");

    tab.role(AriaRole.LINK, "Subscriptions").click();
    tab.press("New subscription");
    tab.fill("Name", "mine");
    tab.fill("Topics", "#");
    tab.field("Pull").check();
    tab.press("Create");
    expect(tab.dialog().getByRole(AriaRole.ALERT)).isVisible();
    tab.fill("Topics", "acme.*");
    tab.confirm("Create");
    expect(tab.title()).hasText("mine");

    tab.press("Publish");
    tab.fill("Body", "{}");
    tab.confirm("Publish");
    expect(tab.main()).containsText("On its way to mine.");
    expect(tab.main()).not().containsText("internal");

    tab.search(hidden);
    expect(tab.main()).containsText("No message found");
    tab.role(AriaRole.LINK, "Overview").click();
    expect(tab.rows()).hasCount(1);
    expect(tab.main().locator("canvas")).hasCount(3);
  }
}
