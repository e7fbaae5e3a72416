package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.CertificateAuthority;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SubscriptionTest extends ConsoleCase {
  @Test
  void aTopicIsBoundToAnEndpointAndATestMessageReachesItAlone() {
    pullSubscription("statistics", "#");
    Tab tab = open("subscriptions");
    tab.press("New subscription");
    tab.fill("Name", "statistics");
    tab.fill("Topics", "order.add\norder.re*");
    tab.fill("URL", receiver.url());
    tab.press("Create");
    expect(tab.dialog().getByRole(AriaRole.ALERT)).containsText("order.re*");
    tab.fill("Topics", "order.add, order.*.refund\n");
    tab.press("Create");
    expect(tab.dialog().getByRole(AriaRole.ALERT)).containsText("The name statistics is taken.");
    tab.fill("Name", "credit");
    tab.confirm("Create");

    expect(tab.title()).hasText("credit");
    assertThat(subscription("credit").path("topics"))
        .isEqualTo(json("['order.add', 'order.*.refund']"));
    tab.press("Show");
    expect(tab.main()).containsText(subscription("credit").path("secret").asText());

    tab.press("Send a test");
    tab.confirm("Send");
    assertThat(trace(receiver.await(1).get(0).id()).findValuesAsText("subscription"))
        .containsExactly("credit");
  }

  @Test
  void anEditKeepsEveryOtherSettingAndTheMaskedSecret() {
    key("acme", "{subscribe: ['#'], publish: ['#']}");
    JsonNode before =
        api.put(
                "/v1/subscriptions/credit",
                json(
                    """
        {topics: ['order.add', 'a,b'], owner: 'acme', concurrency: 3, ratePerSecond: 99.5, ttl: '1h30m',
         maxBacklog: 70, deadLetterTopic: 'dead', onDead: 'skip', alertAfter: '2h',
         filter: {tenant: 'acme', headers: {region: ' north'}},
         retry: {maxAttempts: 4, initialDelay: '250ms', multiplier: 1.5, maxDelay: '1m'},
         target: {type: 'http', url: '%s', headers: {Authorization: 'Basic secret'}, timeout: '7s',
                  format: 'cloudevents', successWhen: {pointer: '/code', oneOf: [0, '0', null]}}}
        """,
                    receiver.url()))
            .ok();
    Tab tab = open("subscriptions/credit");

    tab.press("Edit");
    tab.fill("Description", "adds points");
    tab.confirm("Save");

    JsonNode after = subscription("credit");
    assertThat(after.path("description").asText()).isEqualTo("adds points");
    assertThat(before.properties())
        .filteredOn(field -> !Set.of("description", "version").contains(field.getKey()))
        .allSatisfy(field -> assertThat(after.path(field.getKey())).isEqualTo(field.getValue()));
    publish("{topic: 'order.add', data: 1, tenant: 'acme', headers: {region: ' north'}}");
    assertThat(receiver.await(1).get(0).header("Authorization")).isEqualTo("Basic secret");
  }

  @Test
  void credentialsAreEnteredOnceAndOutlastLaterEdits() {
    var authority = new CertificateAuthority();
    var client = authority.issue("shop");
    pushSubscription("credit", "order.add");
    Tab tab = open("subscriptions/credit");
    try (Receiver tokens = Receiver.start(asked -> Response.of(200, "{\"access_token\":\"t\"}"))) {
      tab.press("Edit");
      tab.fill("URL", receiver.url().replace("http:", "https:"));
      tab.unfold("Authentication and certificates");
      tab.role(AriaRole.RADIO, "OAuth2 client credentials").check();
      tab.fill("Token URL", tokens.url());
      tab.fill("Client ID", "shop");
      tab.fill("Client secret", "hunter2");
      tab.fill("Trusted authorities", authority.pem());
      tab.fill("Client certificate", client.cert());
      tab.press("Save");
      expect(tab.dialog().getByRole(AriaRole.ALERT)).containsText("go together");
      tab.fill("Private key", client.key());
      tab.confirm("Save");
      expect(tab.main()).containsText("OAuth2 client credentials");

      tab.press("Edit");
      tab.unfold("Authentication and certificates");
      expect(tab.field("Private key")).hasValue("********");
      tab.fill("Scope", "orders");
      tab.confirm("Save");

      assertThat(subscription("credit").at("/target/tls"))
          .isEqualTo(
              json("{key: '********'}")
                  .<ObjectNode>deepCopy()
                  .put("ca", authority.pem())
                  .put("cert", client.cert()));
      receiver.down();
      publish("{topic: 'order.add', data: 1}");
      Request asked = tokens.await(1).get(0);
      assertThat(asked.text()).endsWith("&scope=orders");
      assertThat(asked.header("Authorization")).isEqualTo("Basic c2hvcDpodW50ZXIy");
    }
  }

  @Test
  void anEditDoesNotUndoWhatSomebodyElseChangedMeanwhile() {
    pullSubscription("credit", "order.add");
    Tab tab = open("subscriptions/credit");
    tab.press("Edit");

    api.patch("/v1/subscriptions/credit", json("{maxBacklog: 5}")).expect(200);
    tab.press(tab.dialog(), "Save");

    expect(tab.dialog().getByRole(AriaRole.ALERT)).containsText("Somebody else changed this");
    assertThat(subscription("credit").path("maxBacklog").asInt()).isEqualTo(5);
  }

  @Test
  void aPausedSubscriptionShowsItsBacklogAndIsDeletedOnlyByForce() {
    pushSubscription("credit", "order.add");
    Tab tab = open("subscriptions/credit");
    tab.press("Pause");
    expect(tab.button(tab.main(), "Resume")).isVisible();
    String id = publish("{topic: 'order.add', data: 1}");
    expect(tab.row(id)).containsText("Pending");
    expect(tab.main()).containsText(Pattern.compile("Backlog1oldest"));

    tab.press("Delete");
    expect(tab.dialog()).containsText("These would be lost: 1 pending delivery");
    tab.field("Delete it anyway, with its undelivered messages").check();
    api.get("/v1/subscriptions/credit").expect(200);
    tab.confirm("Delete");

    expect(tab.main()).containsText("No subscriptions yet");
    assertThat(receiver.requests()).isEmpty();
  }

  @Test
  void anUnroutedMessageIsDeliveredBySubscribingAndReplaying() {
    String id = publish("{topic: 'order.add', data: 1}");
    Tab tab = open("messages/" + id);

    tab.press("Subscribe to this topic");
    tab.fill("Name", "credit");
    tab.fill("URL", receiver.url());
    tab.confirm("Create");
    tab.press("Replay to credit");

    assertThat(receiver.await(1).get(0).id()).isEqualTo(id);
  }
}
