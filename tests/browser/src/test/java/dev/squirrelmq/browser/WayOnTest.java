package dev.squirrelmq.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Response;
import org.junit.jupiter.api.Test;

/** No page is a dead end: addresses keep their place, and forms keep their input. */
class WayOnTest extends ConsoleCase {
  @Test
  void scheduledStartsWithWhatIsDueNextAndBackReturnsToThePageAndTheFilter() {
    String first = publish("{topic: 'ticket.soon', data: 1, delay: '1h'}");
    publishMany(51, "{topic: 'ticket.later', data: 1, delay: '2h'}");
    publish("{topic: 'other', data: 1, delay: '30m'}");
    Tab tab = open("scheduled");
    tab.fill("Topic or pattern", "ticket.#");
    expect(tab.rows().first()).containsText(first);

    tab.press("Next");
    expect(tab.rows()).hasCount(2);
    expect(tab.main()).isFocused();
    tab.rows().first().getByRole(AriaRole.LINK).click();
    expect(tab.title()).hasText("ticket.later");
    tab.page().goBack();

    expect(tab.rows()).hasCount(2);
    expect(tab.field("Topic or pattern")).hasValue("ticket.#");
  }

  @Test
  void differentRepliesWithOneStatusAreDifferentGroups() {
    receiver.answer(request -> Response.of(500, "reply " + request.text()));
    pushSubscription("credit", "#");
    publishMany(2, "{topic: 'order.add', body: 'locked'}");
    String other = publish("{topic: 'order.add', body: 'unknown'}");
    awaitStat("credit", "dead", 3);
    Tab tab = open("dead");

    tab.main().getByText("reply unknown").click();
    expect(tab.rows()).containsText(new String[] {other});
    tab.press(tab.role(AriaRole.GROUP, "HTTP 500 reply locked"), "Discard");
    tab.confirm("Discard 2");

    assertThat(trace(other).at("/deliveries/0/state").asText()).isEqualTo("dead");
  }

  @Test
  void anEditOutlastsAnotherTargetTypeAndSomebodyElsesPause() {
    pushSubscription("credit", "#");
    Tab tab = open("subscriptions/credit");
    tab.press("Edit");
    tab.fill("URL", receiver.url() + "/new");
    tab.field("Pull").check();
    tab.field("HTTP endpoint").check();

    api.post("/v1/subscriptions/credit/pause").expect(200);
    tab.confirm("Save");

    assertThat(subscription("credit").at("/target/url").asText()).endsWith("/new");
  }

  @Test
  void aRefusalStandsBesideItsFieldInTheReadersLanguage() {
    Tab tab = open("access");
    tab.press("中文");
    tab.main().locator(".heading button").click();
    tab.dialog().locator("[name=name]").fill("acme");
    Locator topics = tab.dialog().locator("[name=publish]");
    topics.fill("order..add");

    tab.dialog().locator("footer .primary").click();

    expect(topics).hasAccessibleDescription("\"order..add\" 必须由单个点号连接的词组成。");
    expect(topics).isFocused();
  }
}
