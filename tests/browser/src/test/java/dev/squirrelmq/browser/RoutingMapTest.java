package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RoutingMapTest extends ConsoleCase {
  @Test
  void typingATopicLightsTheWayToThoseWhoWouldGetIt() {
    pushSubscription("credit", "order.add");
    pullSubscription("statistics", "#.order.#");
    pullSubscription("refunds", "order.*.refund");
    api.put(
            "/v1/subscriptions/acme",
            json("{topics: ['order.*'], target: {type: 'pull'}, filter: {tenant: 'acme'}}"))
        .expect(201);
    Tab tab = open("routing");
    Locator answer = tab.main().getByRole(AriaRole.STATUS);
    expect(tab.main().getByRole(AriaRole.LISTITEM)).hasCount(4);
    expect(tab.main()).containsText("127.0.0.1:" + receiver.port());

    tab.fill("Who would get this topic?", "order.add");
    expect(answer).hasText("2 subscriptions would get it: credit, statistics");
    expect(tab.main().locator("button.lit")).hasText(new String[] {"#.order.#", "order.add"});

    tab.fill("With the tenant", "acme");
    expect(answer).hasText("3 subscriptions would get it: acme, credit, statistics");
    tab.fill("Who would get this topic?", "ticket");
    expect(answer).containsText("No subscription would get it.");
  }

  @Test
  void theFilterOfAPartnersKeyIsPartOfTheAnswer() {
    api.put("/v1/keys/acme", json("{subscribe: ['order.#'], filter: {when: 'data.amount > 100'}}"))
        .expect(201);
    api.put(
            "/v1/subscriptions/orders",
            json("{topics: ['order.#'], target: {type: 'pull'}, owner: 'acme'}"))
        .expect(201);
    Tab tab = open("routing");

    tab.fill("Who would get this topic?", "order.add");

    expect(tab.main().getByRole(AriaRole.STATUS))
        .hasText("1 subscription would get it: orders, if data.amount > 100");
    expect(tab.main().getByRole(AriaRole.LISTITEM)).containsText("Only if data.amount > 100");
  }

  @Test
  void moreSubscriptionsThanTheLargestPageHoldsStayWithinReach() {
    IntStream.range(1000, 2010).parallel().forEach(n -> pullSubscription("shop-" + n, "shop." + n));
    Tab tab = open("routing");
    Locator drawn = tab.main().getByRole(AriaRole.LISTITEM);
    expect(tab.main()).containsText("25 of 1,010");

    tab.fill("Who would get this topic?", "shop.2009");
    expect(drawn.first()).containsText("shop-2009");
    expect(drawn).hasCount(25);

    tab.role(AriaRole.LINK, "Subscriptions").click();
    expect(tab.rows()).hasCount(50);
    tab.fill("Filter subscriptions", "shop.200");
    expect(tab.rows()).hasCount(10);
  }
}
