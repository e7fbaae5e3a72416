package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class SearchTest extends ConsoleCase {
  @Test
  void oneBoxFindsAMessageByIdIdempotencyKeyTopicOrTenant() {
    String added =
        publish("{topic: 'order.add', data: 1, tenant: 'north shop', idempotencyKey: '1001'}");
    publish("{topic: 'order.del', data: 2, tenant: 'north shop', idempotencyKey: '订单 a/b+c#2'}");
    publish("{topic: 'order.del', data: 3}");
    Tab tab = open("");

    tab.search(" " + added + " ");
    expect(tab.title()).hasText("order.add");
    tab.search("订单 a/b+c#2");
    expect(tab.title()).hasText("order.del");
    tab.search("1001");
    expect(tab.title()).hasText("order.add");
    tab.search("order.#");
    expect(tab.role(AriaRole.HEADING, "On this topic")).isVisible();
    expect(tab.rows()).hasCount(3);
    tab.search("north shop");
    expect(tab.role(AriaRole.HEADING, "Of this tenant")).isVisible();
    expect(tab.rows()).hasCount(2);
    tab.search("99999999999999999999999");
    expect(tab.main()).containsText("No message found");
  }

  @Test
  void aSearchInBodiesShowsHowFarItHasLookedAndCanBeStoppedAndResumed() {
    publish("{topic: 'order.add', data: {order: 'No-4711'}}");
    publish("{topic: 'order.paid', data: {order: 'no-4711'}}");
    String firstPage = api.get("/v1/messages?contains=4711&limit=1").text();
    Tab tab = open("");
    // A node answers in parts like this once it has read very many messages.
    tab.page()
        .route(
            url -> url.contains("contains="),
            route -> {
              if (!route.request().url().contains("cursor=")) {
                route.fulfill(new Route.FulfillOptions().setBody(firstPage));
              }
            });

    tab.search("NO-4711");
    expect(tab.row("order.paid")).isVisible();
    expect(tab.main()).containsText("Searching… Looked back to 20");
    tab.press("Stop");
    expect(tab.main()).containsText("Stopped.");
    tab.page().unrouteAll();
    tab.press("Keep searching");

    expect(tab.rows()).hasCount(2);
    expect(tab.main()).containsText("All kept messages were searched.");
  }

  @Test
  void deadMessagesAreFoundAndAnErasureTakesOnlyWhatItCounted() {
    pullSubscription("worker", "job");
    String dead = deadLetter("worker", "job", "no user ada");
    String counted = publish("{topic: 'job', data: 'ada', tenant: 'north'}");
    Tab tab = open("messages");
    tab.field("State").selectOption("dead");
    tab.press("Search");
    expect(tab.rows()).hasCount(1);
    expect(tab.row(dead)).isVisible();

    tab.press("Erase…");
    tab.press("Count");
    expect(tab.dialog()).containsText("Give a text, a tenant or an order key.");
    tab.fill("Tenant", "north");
    tab.press("Count");
    expect(tab.dialog()).containsText("1 message will lose its body");
    String later = publish("{topic: 'job', data: 'ada', tenant: 'north'}");
    tab.confirm("Erase 1");
    assertThat(trace(counted).path("erased").asBoolean()).isTrue();
    assertThat(trace(later).path("erased").asBoolean()).isFalse();

    tab.visit(inApp("messages/" + dead));
    expect(tab.main()).containsText("no user ada");
    tab.press("Erase…");
    tab.confirm("Erase 1");
    expect(tab.main()).containsText("This message has been erased.");
    expect(tab.main()).not().containsText("no user ada");
  }

  @Test
  void theAdminIsLedToTheAppThatHasTheMessage() {
    NODE.admin().put("/v1/apps/a-depot", "{}").expect(201);
    String id =
        api.app("a-depot")
            .post("/v1/messages", json("{topic: 'lost.parcel', data: 1}"))
            .ok()
            .path("id")
            .asText();
    Tab tab = open("");

    tab.search(id);
    tab.role(AriaRole.LINK, "Found in the app a-depot").click();

    expect(tab.title()).hasText("lost.parcel");
  }

  @Test
  void filtersNarrowTheListAndTimesAreLocal() {
    publish("{topic: 'order.add', data: 1, tenant: 'acme'}");
    publish("{topic: 'order.add', data: 2, tenant: 'acme', delay: '1h'}");
    publish("{topic: 'order.add', data: 3, tenant: 'other', delay: '1h'}");
    Tab tab = open("messages");
    expect(tab.rows()).hasCount(3);

    tab.fill("Tenant", "acme");
    tab.field("State").selectOption("Scheduled");
    tab.press("Search");
    expect(tab.rows()).hasCount(1);

    tab.fill("Published before", "2020-01-01T08:00");
    tab.press("Search");
    expect(tab.main()).containsText("No message matches");
    assertThat(tab.page().url())
        .contains("tenant=acme", "state=scheduled", "to=2020-01-01T00%3A00%3A00.000Z");

    tab.fill("Topic or pattern", "order..add");
    tab.press("Search");
    expect(tab.main().getByRole(AriaRole.ALERT)).containsText("order..add");
  }

  @Test
  void aListFollowsItsCursorPastEmptyPagesAndThenPages() {
    api.post("/v1/messages", Collections.nCopies(60, json("{topic: 'order.add', data: 1}")))
        .expect(202);
    String second = api.get("/v1/messages?limit=1").ok().path("next").asText();
    Tab tab = open("scheduled");
    // A node answers like this once a search has read very many rows.
    tab.page()
        .route(
            url -> url.endsWith("/v1/messages?limit=50"),
            route ->
                route.fulfill(
                    new Route.FulfillOptions()
                        .setBody(json("{items: [], next: '%s'}", second).toString())));
    // With the clock held, a slow machine cannot run the search out of time.
    tab.page().evaluate("performance.now = () => 0");

    tab.role(AriaRole.LINK, "Messages").click();

    expect(tab.rows()).hasCount(50);
    tab.press("Next");
    expect(tab.rows()).hasCount(9);
    tab.press("Previous");
    expect(tab.rows()).hasCount(50);
  }
}
