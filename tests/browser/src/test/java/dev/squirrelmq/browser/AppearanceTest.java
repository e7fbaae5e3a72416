package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AppearanceTest extends ConsoleCase {
  @Test
  void bothLanguagesHaveEveryPhraseWithTheSameBlanks() {
    Tab tab = newTab(NODE.url(), desktop());
    tab.visit("");

    JsonNode english = catalogue(tab, "en");
    JsonNode chinese = catalogue(tab, "zh");

    assertThat(english.size()).isGreaterThan(100).isEqualTo(chinese.size());
    assertThat(english.properties())
        .allSatisfy(
            phrase -> {
              String translated = chinese.path(phrase.getKey()).asText();
              assertThat(translated)
                  .as(phrase.getKey())
                  .containsPattern(
                      "\\p{IsHan}|^(ID|JSON|HMAC|Kafka|GitHub|Stripe|(Standard )?Webhooks?)$|^\\{\\w+}：");
              assertThat(blanks(translated))
                  .as(phrase.getKey())
                  .isEqualTo(blanks(phrase.getValue().asText()));
            });
  }

  @Test
  void languageAndThemeFollowTheBrowserUntilTheyAreChosen() {
    Tab tab = newTab(NODE.url(), desktop().setLocale("zh-CN").setColorScheme(ColorScheme.DARK));
    Locator body = tab.page().locator("body");
    tab.visit(inApp(""));
    tab.signIn(NODE.adminToken());
    expect(tab.title()).hasText("概览");
    expect(body).hasCSS("background-color", "rgb(20, 19, 18)");

    tab.press("English");
    tab.press("Light theme");
    expect(tab.title()).hasText("Overview");
    tab.page().reload();

    expect(tab.title()).hasText("Overview");
    expect(tab.page().locator("html")).hasAttribute("lang", "en");
    expect(body).hasCSS("background-color", "rgb(247, 246, 243)");
  }

  @Test
  void everyPageFitsAPhoneEvenWithTheLongestNames() {
    String name = "n".repeat(100);
    String topic = "t".repeat(255);
    pullSubscription(name, topic);
    key(name, "{publish: ['" + topic + "']}");
    String id = deadLetter(name, topic, "e".repeat(500));
    publish(
        "{topic: '"
            + topic
            + "', data: 1, delay: '1h', tenant: '"
            + topic
            + "', idempotencyKey: '"
            + topic
            + "'}");
    awaitStat(name, "dead", 1);
    Tab tab = newTab(NODE.url(), desktop().setViewportSize(360, 740).setHasTouch(true));
    tab.visit(inApp("sources"));
    tab.signIn(NODE.adminToken());

    for (String link :
        List.of(
            "Overview",
            "Routing map",
            "Subscriptions",
            "Messages",
            "Scheduled",
            "Dead letters",
            "Audit trail",
            "Apps and keys")) {
      tab.press("Menu");
      tab.role(AriaRole.NAVIGATION, "Pages").getByText(link).click();
      expect(tab.title()).hasText(link);
      expectToFit(tab, link.equals("Scheduled") ? topic : name);
    }
    for (String place : List.of("messages/" + id, "subscriptions/" + name)) {
      tab.visit(inApp(place));
      expectToFit(tab, id);
    }
  }

  @Test
  void aMessageIsFoundAndDiscardedByKeyboardAlone() {
    pullSubscription("credit", "#");
    String id = deadLetter("credit", "order.add", "no amount");
    Tab tab = open("");
    expect(tab.main()).containsText(id);
    var keyboard = tab.page().keyboard();
    Locator discard = tab.button(tab.main(), "Discard");

    keyboard.press("/");
    keyboard.type(id + "\n");
    expect(discard).isVisible();
    // The way back, Erase, the subscription, Redrive, and then Discard.
    IntStream.range(0, 5).forEach(unused -> keyboard.press("Tab"));
    keyboard.press("Enter");
    expect(tab.dialog()).isVisible();
    keyboard.press("Escape");
    expect(tab.dialog()).hasCount(0);
    expect(discard).isFocused();

    keyboard.press("Enter");
    expect(tab.dialog()).containsText("1 delivery will be given up.");
    keyboard.press("Tab");
    keyboard.press("Enter");
    expect(tab.main()).containsText("Discarded in credit.");
  }

  private static void expectToFit(Tab tab, String once) {
    expect(tab.main()).containsText(once);
    Object overflowing =
        tab.page()
            .evaluate(
                "[...document.querySelectorAll('html, .table')].filter(box => box.scrollWidth > box.clientWidth).length");
    assertThat(overflowing).as(tab.page().url()).isEqualTo(0);
  }

  private static JsonNode catalogue(Tab tab, String language) {
    return json(
        (String)
            tab.page()
                .evaluate(
                    "async name => JSON.stringify((await import(`/text/${name}.js`))[name])",
                    language));
  }

  private static Set<String> blanks(String phrase) {
    return Pattern.compile("\\{\\w+}")
        .matcher(phrase)
        .results()
        .map(blank -> blank.group())
        .collect(Collectors.toSet());
  }
}
