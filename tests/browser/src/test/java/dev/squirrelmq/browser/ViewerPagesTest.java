package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The console as a viewer sees it. */
class ViewerPagesTest extends ConsoleCase {
  private static final Pattern CHANGES =
      Pattern.compile(
          "Publish|Send|New|Add|Onboard|Edit|Delete|Rotate|Pause|Resume|Run|Replay|Redrive|Retry|Discard|Reschedule|Cancel|Erase");

  @Test
  void noPageOffersAChangeOrMakesACallThatIsRefused() {
    pullSubscription("billing", "order.#");
    String dead = deadLetter("billing", "order.paid", "no such customer");
    String pending = publish("{topic: 'order.sent', body: 'private'}");
    publish("{topic: 'order.later', body: 'x', delay: '1h'}");
    api.post("/v1/subscriptions/billing/pause").expect(200);
    api.put(
            "/v1/sources/nightly",
            json("{type: 'schedule', cron: '0 0 29 2 *', zone: 'UTC', topic: 'a'}"))
        .expect(201);
    Tab tab = openAs(key("support", "{role: 'viewer', bodies: false}"), "");
    List<String> refused = new ArrayList<>();
    tab.page()
        .onResponse(
            response -> {
              if (response.status() == 403) {
                refused.add(response.url());
              }
            });

    Map.of(
            "",
            "order.sent",
            "routing",
            "billing",
            "subscriptions",
            "billing",
            "subscriptions/billing",
            "order.sent",
            "sources",
            "nightly",
            "scheduled",
            "order.later",
            "dead/billing",
            "********",
            "messages/" + dead,
            "Your access does not include bodies",
            "messages/" + pending,
            "order.sent",
            "access",
            "Without bodies")
        .forEach(
            (place, text) -> {
              tab.visit(place);
              expect(tab.main()).containsText(text);
              assertThat(tab.page().getByRole(AriaRole.BUTTON).allInnerTexts())
                  .as(place)
                  .noneMatch(CHANGES.asPredicate());
            });
    assertThat(refused).isEmpty();
  }

  @Test
  void anEditKeepsAViewerWithoutBodies() {
    key("support", "{role: 'viewer', bodies: false}");
    Tab tab = open("access");

    tab.press(tab.row("support"), "Edit");
    expect(tab.field("May see bodies, headers and receivers’ replies")).not().isChecked();
    tab.confirm("Save");

    assertThat(api.get("/v1/keys/support").ok().get("bodies").asText()).isEqualTo("false");
  }
}
