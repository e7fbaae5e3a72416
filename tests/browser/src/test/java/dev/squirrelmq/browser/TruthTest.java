package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.TcpProxy;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What the console says is so, and stays so while the page is open. */
class TruthTest extends ConsoleCase {
  @Test
  void aNodeThatStopsAnsweringIsNotLiveAndItsPagesComeBackByThemselves() {
    pullSubscription("credit", "#");
    String id = publish("{topic: 'order.add', data: 1}");
    try (TcpProxy proxy = TcpProxy.to(NODE.port())) {
      Tab tab = openThrough(proxy, "");
      expect(tab.main()).containsText("keeping up");

      proxy.stall();
      expect(tab.page().getByText("Not live")).isVisible();
      expect(tab.main()).containsText("the state of the subscriptions is not known");
      tab.role(AriaRole.LINK, "Messages").click();
      proxy.restore();

      expect(tab.row(id)).isVisible();
      expect(tab.page().getByText("Not live")).hasCount(0);
    }
  }

  @Test
  void aFailingReceiverIsRetryingAndItsErrorIsNotTheReasonForALaterPause() {
    receiver.answer(request -> Response.status(500));
    pushSubscription("credit", "#");
    api.patch("/v1/subscriptions/credit", json("{retry: {maxAttempts: 5, initialDelay: '10m'}}"))
        .expect(200);
    publish("{topic: 'order.add', data: 1}");
    awaitStat("credit", "failed", 1);
    Tab tab = open("");
    Locator concern = tab.main().getByRole(AriaRole.LISTITEM);
    expect(concern).containsText(Pattern.compile("Retrying.*HTTP 500"));

    tab.role(AriaRole.LINK, "credit").click();
    tab.button(tab.main(), "Pause").dblclick();

    expect(tab.main().locator(".notice"))
        .hasText("Paused. Messages are collected, and go out when it is resumed.");
    assertThat(subscription("credit").path("paused").asBoolean()).isTrue();
  }

  @Test
  void aReceiverThatIsGoneIsTheReasonUntilTheSubscriptionIsResumed() {
    receiver.answer(request -> Response.status(410));
    pushSubscription("credit", "#");
    publish("{topic: 'order.add', data: 1}");
    Tab tab = open("subscriptions/credit");
    expect(tab.main()).containsText("Paused because its receiver answered that it is gone");

    receiver.answer(request -> Response.ok());
    api.post("/v1/subscriptions/credit/resume").expect(200);

    assertThat(api.post("/v1/subscriptions/credit/pause").ok().has("pauseReason")).isFalse();
  }

  @Test
  void theMapNamesAFilterAndFollowsChanges() {
    api.put(
            "/v1/subscriptions/credit",
            json(
                "{topics: ['order.#'], target: {type: 'pull'}, filter: {headers: {region: 'eu'}}}"))
        .expect(201);
    Tab tab = open("routing");
    Locator answer = tab.main().getByRole(AriaRole.STATUS);
    expect(tab.main().getByRole(AriaRole.LISTITEM)).containsText("Only if region is eu");

    tab.fill("Who would get this topic?", "order.add");
    expect(answer).hasText("1 subscription would get it: credit, if region is eu");
    tab.page().reload();
    expect(answer).containsText("credit");
    pullSubscription("audit", "#");

    expect(answer).hasText("2 subscriptions would get it: audit; credit, if region is eu");
  }

  @Test
  void aBlockedDeliveryLinksToTheHolderOfItsOrderKey() {
    pullSubscription("credit", "#");
    String delayed = publish("{topic: 'order.add', data: 1, orderKey: 'a', delay: '1h'}");
    String holder = publish("{topic: 'order.add', data: 2, orderKey: 'a'}");
    JsonNode receipt =
        api.post("/v1/subscriptions/credit/pull", json("{wait: '60s'}"))
            .ok()
            .at("/deliveries/0/receipt");
    api.post("/v1/subscriptions/credit/reject", Map.of("receipts", List.of(receipt))).expect(200);
    publishMany(130, "{topic: 'order.add', data: 3, orderKey: 'a'}");
    api.post("/v1/messages/" + delayed + "/reschedule", json("{delay: '0s'}")).expect(200);
    awaitStat("credit", "pending", 131);

    Tab tab = open("messages/" + delayed);

    expect(tab.role(AriaRole.LINK, "Waiting behind the message that holds its order key"))
        .hasAttribute("href", Pattern.compile("/" + holder + "\\?"));
  }

  @Test
  void searchingAgainFindsWhatHasArrivedMeanwhile() {
    Tab tab = open("");
    tab.search("order-7");
    expect(tab.main()).containsText("No message found");

    publish("{topic: 'order.add', data: 1, idempotencyKey: 'order-7'}");
    tab.search("order-7");

    expect(tab.title()).hasText("order.add");
  }

  @Test
  void aKeysRightsAndAnOpenGroupFollowTheNode() {
    String token = key("acme", "{subscribe: ['#']}");
    api.put(
            "/v1/subscriptions/theirs",
            json("{topics: ['#'], target: {type: 'pull'}, owner: 'acme'}"))
        .expect(201);
    deadLetter("theirs", "order.add", "no amount");
    Tab tab = openAs(token, "dead");
    tab.main().getByText("no amount").click();
    expect(tab.rows()).hasCount(1);
    assertThat(tab.page().url()).contains("app=" + api.appName());

    api.patch("/v1/keys/acme", json("{publish: ['acme.#']}")).expect(200);
    deadLetter("theirs", "order.add", "no amount");

    expect(tab.rows()).hasCount(2);
    expect(tab.role(AriaRole.BUTTON, "Publish")).isVisible();
  }

  @Test
  void aMessageShowsOneFigureForItsDelayAndItsTimeToLiveAndWhoCancelledIt() {
    String id = publish("{topic: 'ticket.expire', data: 1, delay: '90m', ttl: '2d'}");
    Tab tab = open("messages/" + id);
    expect(tab.main())
        .containsText(Pattern.compile("Due in 1 h (30|2\\d) min.*Falls due after 1 h 30 min"));
    expect(tab.main()).containsText("Time to live2d");

    tab.press("Cancel");
    tab.confirm("Cancel the message");

    expect(tab.main()).containsText("Cancelled by admin");
  }

  @Test
  void aFirstWaitAboveTheLongestIsRefused() {
    pullSubscription("credit", "#");
    Tab tab = open("subscriptions/credit");
    tab.press("Edit");
    tab.unfold("Retries and dead letters");
    tab.fill("First wait", "1h");

    tab.press("Save");

    expect(tab.refusal("Longest wait"))
        .containsText("must not be shorter than the first wait (1h)");
  }

  @Test
  void aFullStoreIsAnnouncedOnTheOverview() {
    Tab tab = open("scheduled");
    // No test can fill the disk. NearlyFullTest in squirrel-store shows that a node then answers
    // so.
    tab.page()
        .route(
            "**/readyz",
            route ->
                route.fulfill(
                    new Route.FulfillOptions()
                        .setStatus(503)
                        .setBody(json("{ready: false, store: 'full'}").toString())));

    tab.role(AriaRole.LINK, "Overview").click();

    expect(tab.main().getByRole(AriaRole.ALERT)).containsText("its disk is nearly full");
  }
}
