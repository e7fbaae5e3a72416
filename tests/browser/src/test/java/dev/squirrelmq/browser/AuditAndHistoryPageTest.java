package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Api;
import org.junit.jupiter.api.Test;

class AuditAndHistoryPageTest extends ConsoleCase {
  @Test
  void aSubscriptionShowsItsPastAndWhoChangedIt() {
    pullSubscription("credit", "order.#");
    deadLetter("credit", "order.add", "no amount");
    Api ops = api.token(key("ops", "{role: 'owner'}"));
    ops.patch("/v1/subscriptions/credit", json("{concurrency: 4, description: '<b>mine</b>'}"))
        .expect(200);

    Tab tab = open("subscriptions/credit");
    Locator dead =
        tab.main().locator("figure", new Locator.LocatorOptions().setHasText("New dead letters"));
    expect(dead.locator("strong")).hasText("1");
    tab.role(AriaRole.RADIO, "30 days").check();
    expect(tab.main()).containsText("Each point covers 3 h");
    expect(dead.locator("strong")).hasText("1");

    Locator entries = tab.page().locator(".audit > li");
    expect(entries.first()).containsText("32 → 4");
    expect(entries.first()).containsText("<b>mine</b>");
    tab.press("Pause");
    expect(entries.locator("strong")).hasText(new String[] {"admin", "ops", "admin"});

    tab.role(AriaRole.LINK, "Audit trail").click();
    expect(entries).hasCount(5);
    tab.fill("Changed by", "ops");
    tab.press("Search");
    expect(entries).hasCount(1);

    tab.visit(inApp("access"));
    tab.press(tab.row("ops"), "Changes");
    expect(tab.dialog().getByRole(AriaRole.LISTITEM)).containsText("created");
  }
}
