package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import org.junit.jupiter.api.Test;

class ExpressionTest extends ConsoleCase {
  private static final String ORDER =
      "{topic: 'order.add', data: {id: 9007199254740993, amount: 150, note: '<b>rush</b>'}}";

  @Test
  void anExpressionIsTriedOnARecentMessageWhileItIsTyped() {
    String id = publish(ORDER);
    publish("{topic: 'user.add', data: {}}");
    pullSubscription("orders", "order.#");
    Tab tab = open("subscriptions/orders");
    tab.press("Edit");
    tab.unfold("Filter and transform");
    Locator filtered = tab.role(AriaRole.STATUS, "Result of the filter");
    Locator transformed = tab.role(AriaRole.STATUS, "Result of the transform");

    tab.fill("Only when", "data.amount >");
    expect(filtered).containsText("line 1, column 14");
    tab.fill("Only when", "data.price > 100");
    expect(filtered).containsText("'price' is not present");
    tab.fill("Only when", "data.amount > 100");
    expect(filtered).containsText(id);
    expect(filtered.locator("pre")).hasText("true");
    tab.fill("Deliver as", "[data.id, data.note]");
    expect(transformed.locator("pre")).hasText("[9007199254740993,\"<b>rush</b>\"]");
    tab.confirm("Save");

    assertThat(subscription("orders").at("/filter/when").asText()).isEqualTo("data.amount > 100");
    expect(tab.main()).containsText("[data.id, data.note]");
  }

  @Test
  void anEditOfAKeyKeepsItsExpressionsUntilTheyAreCleared() {
    publish(ORDER);
    key(
        "acme",
        "{subscribe: ['order.#'], filter: {when: 'data.amount > 200'}, transform: 'data.amount'}");
    Tab tab = open("access");

    tab.press(tab.row("acme"), "Edit");
    expect(tab.role(AriaRole.STATUS, "Result of the filter").locator("pre")).hasText("false");
    tab.fill("May publish to", "acme.#");
    tab.fill("Deliver as", "");
    tab.confirm("Save");

    JsonNode edited = api.get("/v1/keys/acme").ok();
    assertThat(edited.get("filter")).isEqualTo(json("{when: 'data.amount > 200'}"));
    assertThat(edited.get("transform").isNull()).isTrue();
  }
}
