package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import org.junit.jupiter.api.Test;

class WebhookPageTest extends ConsoleCase {
  private final Api sender = new Api(NODE.url());

  @Test
  void aSecretAddressIsShownOnceWorksAndCanBeRotated() {
    Tab tab = open("sources");
    tab.press("New source");
    tab.fill("Name", "pay");
    tab.fill("Topic", "pay");
    tab.press("Create");
    String first = shownPath(tab);

    sender.post(first, "paid").expect(200);
    expect(tab.row("pay")).containsText("The address is secret");
    tab.press(tab.row("pay"), "Rotate");
    tab.field("Keep the old one for").fill("0s");
    tab.press("Rotate");

    sender.post(shownPath(tab), "paid").expect(200);
    sender.post(first, "paid").expect(401);
  }

  @Test
  void aSignedSourceShowsItsAddressAndItsLastRefusalAndAnEditKeepsEverything() {
    JsonNode made =
        api.put(
                "/v1/sources/shop",
                json(
                    """
            {type: 'webhook', topic: 'shop', topicFrom: 'data.type', idempotencyKeyFrom: 'data.id', tenant: 't',
             headers: {a: 'b'}, ratePerSecond: 5, reply: {status: 202, contentType: 'text/xml', body: ' <ok/>'},
             verify: {scheme: 'hmac', secret: 's', header: 'X-Sig', algorithm: 'sha1', encoding: 'base64', prefix: 'H '}}
            """))
            .ok();
    sender.post(made.get("path").asText(), "unsigned").expect(401);

    Tab tab = open("sources");
    expect(tab.row("shop")).containsText(NODE.url() + made.get("path").asText());
    expect(tab.row("shop")).containsText("the header x-sig is missing");
    tab.press(tab.row("shop"), "Edit");
    tab.confirm("Save");

    assertThat(api.get("/v1/sources/shop").ok().get("version")).isEqualTo(made.get("version"));
  }

  private static String shownPath(Tab tab) {
    String address = tab.dialog().locator("code").innerText();
    tab.confirm("Done");
    return address.substring(NODE.url().length());
  }
}
