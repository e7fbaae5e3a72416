package dev.squirrelmq.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.squirrelmq.testbed.Response;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MarkupTest extends ConsoleCase {
  private static final String MARKUP =
      "\"'><img src=x onerror=alert(1)><b id=injected>{count}|</b>";
  private static final String TOPIC = "<b>topic<u>";

  @Test
  void markupInWhatUsersSendStaysTextOnEveryPage() {
    receiver.answer(request -> Response.of(500, "reply " + MARKUP));
    pushSubscription("push", TOPIC);
    pullSubscription("pull", TOPIC);
    api.patch("/v1/subscriptions/pull", Map.of("description", "description " + MARKUP)).expect(200);
    deadLetter("pull", TOPIC, "error " + MARKUP);
    String id =
        api.post(
                "/v1/messages",
                Map.of(
                    "topic",
                    TOPIC,
                    "body",
                    "body " + MARKUP,
                    "contentType",
                    "text/html",
                    "tenant",
                    "tenant " + MARKUP,
                    "idempotencyKey",
                    "key " + MARKUP,
                    "headers",
                    Map.of("note", "header " + MARKUP)))
            .ok()
            .path("id")
            .asText();
    awaitStat("push", "dead", 2);
    awaitStat("pull", "dead", 1);

    Tab tab = open("messages/" + id);
    for (String part : List.of("body ", "header ", "tenant ", "key ", "reply ")) {
      expectText(tab, part + MARKUP);
    }
    expect(tab.title()).hasText(TOPIC);
    for (var page :
        List.of(
            Map.entry("", "tenant " + MARKUP),
            Map.entry("routing", TOPIC),
            Map.entry("dead", "error " + MARKUP),
            Map.entry("messages", "key " + MARKUP),
            Map.entry("subscriptions/pull", "description " + MARKUP),
            Map.entry("subscriptions", TOPIC))) {
      tab.visit(inApp(page.getKey()));
      expectText(tab, page.getValue());
    }
    tab.search(MARKUP);
    expectText(tab, "Results for “" + MARKUP + "”");
  }

  @Test
  void theContentPolicyWouldStopAnInlineScript() {
    try (var context = Chromium.BROWSER.newContext()) {
      Page page = context.newPage();
      page.navigate(NODE.url());

      Object ran =
          page.evaluate(
              """
          () => {
            document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
            return 'ran' in window;
          }""");

      assertThat(ran).isEqualTo(false);
    }
  }

  private static void expectText(Tab tab, String text) {
    expect(tab.main()).containsText(text);
    assertThat(tab.page().locator("b, u, main img").count()).isZero();
  }
}
