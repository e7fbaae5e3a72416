package dev.squirrelmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.json.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plans from a definitions file. The tests with a broker are in tests/amqp. */
class AdoptPlanTest extends OnANode {
  private static final String FILE = "src/test/resources/definitions.json";

  @Test
  void queuesShareTheSourceOfTheirExchange() {
    JsonNode plan = Shell.BARE.json("adopt", FILE, "--vhost", "/");

    assertThat(plan.get("sources").fieldNames())
        .toIterable()
        .containsExactly("adopted.amq.direct", "adopted.orders");
    assertThat(plan.at("/sources/adopted.orders/keys")).hasToString("[\"order.#\",\"order.paid\"]");
    assertThat(plan.get("subscriptions")).hasSize(3);
    assertThat(plan.at("/subscriptions/billing.from.orders/topics"))
        .hasToString("[\"order.paid\"]");
    assertThat(plan.at("/subscriptions/mail.from.orders/ttl").asText()).isEqualTo("1m");
  }

  @Test
  void itSaysWhatCannotBeCarriedOver() {
    Shell.Run run = Shell.BARE.start("adopt", FILE, "--vhost", "/");

    assertThat(run.exitCode()).isZero();
    assertThat(run.err())
        .contains(
            "\"billing\" stays bound to the exchange \"amq.headers\": it is a headers exchange",
            "\"waiting\" looks like a delay: its messages expire after 30m",
            "\"reminders\" stays bound to the exchange \"later\"",
            "\"later\" uses the delayed-message plugin",
            "\"audit\" stays bound to the exchange \"orders\": a message can also reach",
            "\"jobs\" has no binding",
            "\"screen\" is temporary",
            "\"mail\" follows your policy \"short\"");
  }

  @Test
  void applyReadsThePlanWithItsTextUnchanged() {
    String plan = Shell.BARE.ok("adopt", FILE, "--vhost", "/");

    assertThat(shell.piping(plan).ok("apply", "-", "--dry-run"))
        .contains("5 to create", "订单 ${env}");
  }

  @Test
  void theExportOfOneVirtualHostGivesTheSamePlan() throws IOException {
    JsonNode export = Json.mapper().readTree(new File(FILE));
    for (String list : List.of("policies", "queues", "exchanges", "bindings")) {
      ((ArrayNode) export.get(list)).removeIf(item -> !item.get("vhost").asText().equals("/"));
      export.get(list).forEach(item -> ((ObjectNode) item).remove("vhost"));
    }

    assertThat(Shell.BARE.piping(export.toString()).ok("adopt", "-"))
        .isEqualTo(Shell.BARE.ok("adopt", FILE, "--vhost", "/"));
  }

  @Test
  void aBindingOfAnUnknownKindIsNotSkipped() throws IOException {
    String export = Files.readString(Path.of(FILE)).replace("\"queue\"", "\"Queue\"");

    assertThat(Shell.BARE.piping(export).fails(2, "adopt", "-", "--vhost", "/"))
        .contains("must be queue or exchange");
  }

  @Test
  void badInputIsRefusedWithItsCause() {
    Shell bare = Shell.BARE;
    assertThat(bare.fails(2, "adopt")).contains("SQUIRREL_RABBITMQ_MANAGEMENT_URL");
    assertThat(bare.fails(2, "adopt", FILE)).contains("--vhost: \"/\", \"other\"");
    assertThat(bare.fails(4, "adopt", FILE, "--vhost", "shop")).contains("\"shop\"");
    assertThat(bare.fails(4, "adopt", FILE, "--vhost", "/", "--queue", "x")).contains("no queue");
    assertThat(bare.fails(2, "adopt", FILE, "--switch")).contains("--queue");
    assertThat(bare.fails(2, "adopt", FILE, "--undo", "--queue", "mail")).contains("not a file");
    assertThat(bare.fails(2, "adopt", NODE.url())).contains("needs a user");
    assertThat(bare.fails(2, "adopt", NODE.url().replace("http://", "me:secret@")))
        .doesNotContain("secret");
    assertThat(bare.piping("[]").fails(2, "adopt", "-")).contains("no export");
    assertThat(bare.piping("{\n\"password\": secret}").fails(2, "adopt", "-"))
        .contains("input:2:")
        .doesNotContain("secret");
    assertThat(bare.piping("{\"queues\": [{}], \"bindings\": []}").fails(2, "adopt", "-"))
        .contains("queues[0].name");
  }
}
