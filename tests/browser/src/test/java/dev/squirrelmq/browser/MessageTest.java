package dev.squirrelmq.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class MessageTest extends ConsoleCase {
  @Test
  void theTimelineShowsWhyADeliveryDiedAndOneClickSendsItAgain() {
    receiver.answer(request -> Response.of(500, "account 42 is locked"));
    pushSubscription("credit", "order.add");
    String id = publish("{topic: 'order.add', data: 1}");
    Wait.until(() -> trace(id).at("/deliveries/0/state").asText(), "dead"::equals);
    Tab tab = open("messages/" + id);
    Locator credit = tab.role(AriaRole.LISTITEM, "credit");
    expect(tab.main()).containsText("Could not be delivered to credit.");
    expect(credit).containsText("HTTP 500");
    expect(credit).containsText("account 42 is locked");

    receiver.answer(request -> Response.ok());
    tab.press("Redrive");

    expect(tab.main()).containsText("Delivered to credit.");
    expect(credit).containsText(Pattern.compile("Attempt 1.*HTTP 500.*Attempt 2.*HTTP 200"));
    assertThat(receiver.ids()).containsExactly(id, id);
  }

  @Test
  void aLinkMayNameAMessageByAKeyWithASlash() {
    publish("{topic: 'order.add', data: 1, idempotencyKey: 'order/7'}");

    expect(open("messages/key:order%2F7").title()).containsText("order.add");
  }

  @Test
  void theTimelineShowsThatTheReceiverSkippedTheMessage() {
    receiver.answer(request -> Response.ok().header("Squirrel-Skipped", "true"));
    pushSubscription("credit", "order.add");
    String id = publish("{topic: 'order.add', data: 1}");
    Wait.until(() -> trace(id).at("/deliveries/0/state").asText(), "delivered"::equals);

    expect(open("messages/" + id).role(AriaRole.LISTITEM, "credit"))
        .containsText("Skipped: the receiver had already handled it");
  }

  @Test
  void aPendingDeliverySaysWhatItWaitsFor() {
    pullSubscription("idle", "#");
    pullSubscription("halted", "#");
    api.post("/v1/subscriptions/halted/pause").expect(200);
    String first = publish("{topic: 'order.add', data: 1, orderKey: 'a'}");
    String second = publish("{topic: 'order.add', data: 2, orderKey: 'a'}");

    Tab tab = open("messages/" + first);
    expect(tab.role(AriaRole.LISTITEM, "idle")).containsText("Waiting for a worker to pull it");
    expect(tab.role(AriaRole.LISTITEM, "halted")).containsText("the subscription is paused");

    tab.search(second);
    tab.role(AriaRole.LISTITEM, "idle").getByText("behind the message").click();
    expect(tab.main()).containsText(first);
  }

  @Test
  void aBodyPublishedByHandKeepsEveryDigitOnTheWayOutAndOnScreen() throws IOException {
    String body =
        "{\"id\":9007199254740993123,\"2\":1.10,\"1\":[1e400,{ }],\"id\":\"a\\\",{b\\\\\"}";
    pushSubscription("credit", "order.add");
    Tab tab = open("");
    tab.press("Publish");
    tab.fill("Topic", "order.add");
    tab.fill("Body", "{\"id\":");
    tab.press("Publish");
    expect(tab.dialog()).containsText("The body is not valid JSON.");

    tab.fill("Body", body);
    tab.unfold("More options");
    tab.fill("Headers", "region: north");
    tab.confirm("Publish");

    Request pushed = receiver.await(1).get(0);
    assertThat(pushed.text()).isEqualTo(body);
    assertThat(pushed.header("Squirrel-Header-region")).isEqualTo("north");
    expect(tab.main()).containsText(pushed.id());
    assertThat(tab.field("Body").textContent())
        .isEqualTo(
            """
        {
          "id": 9007199254740993123,
          "2": 1.10,
          "1": [
            1e400,
            {}
          ],
          "id": "a\\",{b\\\\"
        }""");
    Path saved = tab.page().waitForDownload(() -> tab.press("Download")).path();
    assertThat(Files.readString(saved)).isEqualTo(body);
  }

  @Test
  void binaryAndHugeBodiesAreShownInPart() {
    String binary = publish("{topic: 'scan', bodyBase64: '/wAB'}");
    String nested = "[".repeat(200_000) + "]".repeat(200_000);
    String huge = api.post("/v1/topics/deep/messages", nested).ok().path("id").asText();

    Tab tab = open("messages/" + binary);
    expect(tab.field("Body")).hasText("ff 00 01");

    tab.search(huge);
    expect(tab.main()).containsText("Download it for the rest.");
    assertThat(tab.field("Body").textContent()).hasSize(100_000);
  }

  @Test
  void scheduledMessagesAreMovedCancelledAndSentAtOnce() {
    pushSubscription("seats", "ticket.#");
    String paid = publish("{topic: 'ticket.paid', data: 1, delay: '30m'}");
    String unpaid = publish("{topic: 'ticket.unpaid', data: 2, delay: '30m'}");
    Tab tab = open("scheduled");

    tab.press(tab.row(paid), "Cancel");
    tab.confirm("Cancel the message");
    expect(tab.rows()).hasCount(1);
    assertThat(trace(paid).path("state").asText()).isEqualTo("cancelled");

    var later = Instant.now().plus(Duration.ofDays(30)).truncatedTo(ChronoUnit.HOURS);
    tab.press(tab.row(unpaid), "Reschedule");
    tab.field("At a time").check();
    tab.dialog()
        .locator("[name=at]")
        .fill(LocalDateTime.ofInstant(later, ZoneOffset.ofHours(8)).toString());
    tab.confirm("Reschedule");
    assertThat(Instant.parse(trace(unpaid).path("deliverAt").asText())).isEqualTo(later);

    tab.press(tab.row(unpaid), "Reschedule");
    tab.field("Now").check();
    tab.confirm("Reschedule");
    assertThat(receiver.await(1).get(0).id()).isEqualTo(unpaid);
  }
}
