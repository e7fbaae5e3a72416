package dev.squirrelmq.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Kafka;
import dev.squirrelmq.testbed.NodeProcess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class KafkaPageTest extends ConsoleCase {
  @Test
  void aGrantATargetAndASourceAreSetUpInTheConsole() {
    try (NodeProcess node = NodeProcess.builder().kafka(Kafka.shared().servers()).start()) {
      Tab tab = newTab(node.url(), desktop());
      tab.visit("subscriptions");
      tab.signIn(node.adminToken());

      tab.press("New subscription");
      tab.fill("Name", "warehouse");
      tab.fill("Topics", "order.#");
      tab.field("Kafka").check();
      tab.fill("Kafka topic", "parcels");
      tab.confirm("Create");
      expect(tab.main()).containsText("Kafka topic parcels");

      tab.role(AriaRole.LINK, "Sources").click();
      tab.press("New source");
      tab.fill("Name", "legacy");
      tab.field("Kafka").check();
      tab.fill("Kafka topics", "orders\nrefunds");
      tab.field("Start with").selectOption("earliest");
      tab.confirm("Create");
      expect(tab.row("legacy")).containsText("refunds");
      assertThat(node.admin().get("/v1/sources/legacy").ok().get("from").asText())
          .isEqualTo("earliest");

      tab.visit("access");
      tab.press("New app");
      tab.fill("Name", "shop");
      tab.fill("Kafka topics", "shop.*");
      tab.confirm("Create");
      assertThat(node.admin().get("/v1/apps/shop").ok().get("kafkaTopics"))
          .isEqualTo(Api.json("['shop.*']"));
    }
  }
}
