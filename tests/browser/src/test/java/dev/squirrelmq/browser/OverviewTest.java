package dev.squirrelmq.browser;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class OverviewTest extends ConsoleCase {
  @Test
  void whatNeedsAttentionComesFirstWithItsRemedy() {
    pullSubscription("audit", "audit.#");
    pullSubscription("credit", "order.#");
    pullSubscription("healthy", "other");
    api.post("/v1/subscriptions/audit/pause").expect(200);
    deadLetter("credit", "order.add", "no amount");
    awaitStat("credit", "dead", 1);
    Tab tab = open("");
    Locator concerns = tab.main().getByRole(AriaRole.LISTITEM);

    expect(concerns).containsText(new String[] {"1 dead letter", "Paused"});
    expect(concerns).hasCount(2);

    tab.press("Resume");
    tab.press("Redrive");
    tab.confirm("Redrive 1");
    expect(tab.main()).containsText("Nothing needs attention");
  }

  @Test
  void theChartsFollowTheTrafficAndSayWhenTheNodeIsGone() {
    pushSubscription("credit", "#");
    try (TcpProxy proxy = TcpProxy.to(NODE.port())) {
      Tab tab = newTab(proxy.url(), desktop());
      tab.visit(inApp(""));
      tab.signIn(NODE.adminToken());
      Locator published = tab.role(AriaRole.REGION, "Published");
      expect(published).containsText("0 in all");
      expect(tab.main().locator("canvas")).hasCount(4);

      // Traffic goes on until a rate shows, however long this machine takes between two readings.
      Wait.until(
          () -> {
            publish("{topic: 'order.add', data: 1}");
            return tab.role(AriaRole.REGION, "Delivered").locator("strong").textContent();
          },
          rate -> rate.matches(".*[1-9].*/s"));
      expect(published).containsText(Pattern.compile("/s[1-9][\\d,]* in all"));

      proxy.down();
      expect(tab.page().getByText("Not live")).isVisible();
    }
  }
}
