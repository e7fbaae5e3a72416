package dev.squirrelmq.examples.partner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Project;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RunScriptTest {
  private static String story;

  @BeforeAll
  static void run() {
    ProcessBuilder run = new ProcessBuilder(Project.path("examples/partner/run").toString());
    run.environment().put("SKIP_BUILD", "1");
    story = ChildProcess.run(run);
  }

  @Test
  void theWebhookTakesOnlySignedRequests() {
    assertThat(lines("{\"event\"").map(line -> line.replaceFirst(".* -> ", "")))
        .containsExactly("200", "200", "200", "401", "200");
  }

  @Test
  void theCarrierGetsEachLargeOrderOnceWithOneTokenAndTheShopsCertificate() {
    assertThat(lines("took"))
        .containsExactly(
            "took from CN=shop the order {\"order\":2,\"yuan\":100.50}",
            "took from CN=shop the order {\"order\":4,\"yuan\":250}");
    assertThat(lines("issued"))
        .containsExactly("issued a token for grant_type=client_credentials&scope=orders");
  }

  @Test
  void theCarriersKeyFindsNoSmallOrderAndNoPhoneNumber() {
    assertThat(lines("the small order:")).singleElement().asString().contains("message-not-found");
    assertThat(lines("a large order:"))
        .containsExactly("a large order: {\"order\":2,\"yuan\":100.50}");
    assertThat(lines("its phone number:"))
        .singleElement()
        .asString()
        .contains("\"error\"")
        .doesNotContain("138-");
  }

  @Test
  void onlyTheCarrierIsReachedThroughTheProxy() {
    assertThat(lines("CONNECT 127.0.0.1:")).hasSize(1);
    assertThat(lines("POST ")).isEmpty();
  }

  @Test
  void theModuleGetsThePartnersMessageWithItsTenantAndNoOthers() {
    assertThat(story)
        .containsSubsequence(
            "acme: Accepted",
            "globex: refused",
            "/acme/parcels -> [{\"number\":\"P-1001\",\"place\":\"Rotterdam\"}]",
            "/globex/parcels -> []");
  }

  private static Stream<String> lines(String start) {
    return story.lines().filter(line -> line.startsWith(start));
  }
}
