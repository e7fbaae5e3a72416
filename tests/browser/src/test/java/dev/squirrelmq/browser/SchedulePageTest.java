package dev.squirrelmq.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Wait;
import org.junit.jupiter.api.Test;

class SchedulePageTest extends ConsoleCase {
  private static final String DATA = "{\"id\":9007199254740993,\"yuan\":100.50}";

  @Test
  void aScheduleIsMadeShowsItsNextRunsAndIsEditedPausedAndRun() {
    Tab tab = open("sources");
    tab.press("New source");
    tab.dialog().getByText("Schedule").click();
    tab.fill("Name", "yearly");
    tab.fill("Cron expression", "0 25 1 7 *");
    tab.fill("Time zone", "Asia/Shanghai");
    tab.fill("Topic", "job");
    tab.fill("Message body", DATA);
    tab.press("Create");
    expect(tab.dialog()).containsText("is not valid");
    tab.fill("Cron expression", "0 2 1 7 *");
    tab.confirm("Create");

    tab.row("yearly").getByText("Next run").click();
    JsonNode next = api.get("/v1/sources/yearly").ok().get("next");
    expect(tab.row("yearly").locator("time[datetime='" + next.get(4).asText() + "']")).isVisible();

    tab.press(tab.row("yearly"), "Edit");
    tab.dialog().getByText("Publish each").click();
    tab.confirm("Save");
    assertThat(api.get("/v1/sources/yearly").text()).contains(DATA, "\"missed\":\"all\"");

    tab.press(tab.row("yearly"), "Pause");
    expect(tab.row("yearly")).containsText("Paused");
    tab.press(tab.row("yearly"), "Run now");
    Wait.until(
        () -> api.get("/v1/messages?topic=job").ok().get("items").size(), count -> count == 1);
    tab.press(tab.row("yearly"), "Resume");
    expect(tab.row("yearly")).containsText("Next run");
  }
}
