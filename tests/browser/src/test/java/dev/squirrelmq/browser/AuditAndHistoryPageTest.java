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
    shot(tab, "1");
    tab.visit(inApp(""));
    expect(tab.main().locator("canvas")).hasCount(4);
    tab.page().waitForTimeout(1500);
    shot(tab, "0"); // SHOT

    tab.role(AriaRole.LINK, "Audit trail").click();
    expect(entries).hasCount(5);
    shot(tab, "2"); // SHOT
    tab.fill("Changed by", "ops");
    tab.press("Search");
    expect(entries).hasCount(1);

    tab.visit(inApp("access"));
    tab.press(tab.row("ops"), "Changes");
    expect(tab.dialog().getByRole(AriaRole.LISTITEM)).containsText("created");
    shot(tab, "3");
  }

  static void shot(Tab tab, String n) {
    tab.page()
        .screenshot(
            new com.microsoft.playwright.Page.ScreenshotOptions()
                .setFullPage(true)
                .setPath(java.nio.file.Path.of("/tmp/audit-shot" + n + ".png")));
  }
}
