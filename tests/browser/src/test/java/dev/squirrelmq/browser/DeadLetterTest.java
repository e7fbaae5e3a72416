package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeadLetterTest extends ConsoleCase {
  @Test
  void oneSomeAGroupOrAllAreRedrivenOrDiscardedWithTheCountShownFirst() {
    pullSubscription("credit", "#");
    List<String> locked =
        Stream.generate(() -> deadLetter("credit", "order.add", "account locked"))
            .limit(4)
            .toList();
    List<String> malformed =
        Stream.generate(() -> deadLetter("credit", "order.add", "no amount")).limit(2).toList();
    String odd = deadLetter("credit", "order.add", "unknown");
    awaitStat("credit", "dead", 7);
    Tab tab = open("dead");

    tab.press(tab.role(AriaRole.GROUP, "no amount"), "Discard");
    expect(tab.dialog()).containsText("2 deliveries will be given up.");
    assertThat(states(malformed)).containsOnly("dead");
    tab.confirm("Discard 2");
    assertThat(states(malformed)).containsOnly("discarded");

    tab.role(AriaRole.GROUP, "account locked").getByText("account locked").click();
    expect(tab.rows()).hasCount(4);
    tab.press(tab.row(locked.get(0)), "Redrive");
    expect(tab.rows()).hasCount(3);
    tab.field("Select " + locked.get(1)).check();
    tab.field("Select " + locked.get(2)).check();
    tab.press("Discard selected");
    tab.confirm("Discard 2");
    assertThat(states(locked)).containsExactly("pending", "discarded", "discarded", "dead");

    tab.press("Redrive all");
    tab.confirm("Redrive 2");
    assertThat(states(List.of(locked.get(3), odd))).containsOnly("pending");
    expect(tab.main()).containsText("No dead letters");
  }

  @Test
  void thoseThatNeverHadAnAttemptFormAGroupToo() {
    pullSubscription("credit", "#");
    String rejected = deadLetter("credit", "order.add", "no amount");
    api.patch("/v1/subscriptions/credit", json("{maxBacklog: 1}")).expect(200);
    String overflowed = publish("{topic: 'order.add', data: 1}");
    publish("{topic: 'order.add', data: 2}");
    awaitStat("credit", "dead", 2);
    Tab tab = open("dead/credit");
    Locator group =
        tab.main()
            .getByRole(AriaRole.GROUP)
            .filter(new Locator.FilterOptions().setHasText("backlog full"));

    group.getByText("backlog full").click();
    expect(tab.rows()).containsText(new String[] {overflowed});
    tab.press(group, "Discard");
    tab.confirm("Discard 1");

    assertThat(states(List.of(rejected, overflowed))).containsExactly("dead", "discarded");
  }

  private List<String> states(List<String> ids) {
    return ids.stream().map(id -> trace(id).at("/deliveries/0/state").asText()).toList();
  }
}
