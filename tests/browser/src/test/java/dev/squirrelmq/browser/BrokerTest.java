package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class BrokerTest extends ConsoleCase {
  @Test
  void aSourceAndAQueueAreSetUpInFormsAndCarryAMessageUntilTheBrokerIsAway() {
    RabbitMq broker = RabbitMq.shared();
    try (TcpProxy link = TcpProxy.to(broker.port());
        NodeProcess node =
            NodeProcess.builder()
                .rabbitMq(broker)
                .setting(
                    "squirrel.rabbitmq.url",
                    broker.url().replace(":" + broker.port(), ":" + link.port()))
                .start()) {
      Tab tab = newTab(node.url(), desktop());
      tab.visit("subscriptions");
      tab.signIn(node.adminToken());

      tab.press("New subscription");
      tab.fill("Name", "warehouse");
      tab.fill("Topics", "legacy.#");
      tab.field("Broker queue").check();
      tab.fill("Queue", "parcels");
      tab.confirm("Create");
      expect(tab.main()).containsText("Queue parcels");

      tab.role(AriaRole.LINK, "Sources").click();
      tab.press("New source");
      tab.fill("Name", "legacy");
      tab.fill("Exchange", "amq.fanout");
      tab.fill("Binding keys", "\"\"");
      tab.fill("Fallback topic", "legacy.order");
      tab.confirm("Create");
      expect(tab.row("legacy")).containsText("amq.fanout");

      JsonNode order =
          json("{routing_key: '', payload: 'hello', payload_encoding: 'string', properties: {}}");
      Wait.until(
          () -> broker.management().post("/api/exchanges/%2F/amq.fanout/publish", order).ok(),
          reply -> reply.path("routed").asBoolean());
      Wait.until(
          () -> node.admin().get("/v1/messages").ok().path("items"), items -> !items.isEmpty());
      tab.search("legacy.order");
      expect(tab.main()).containsText("Handed to the broker for warehouse.");

      broker.management().post("/api/bindings/%2F/e/amq.fanout/q/parcels", json("{}")).expect(201);
      Wait.until(
          () -> node.admin().get("/v1/subscriptions/warehouse").ok().path("health").asText(),
          "bound-twice"::equals);
      tab.visit("subscriptions/warehouse");
      expect(tab.main()).containsText("Bound twice");
      expect(tab.main()).containsText("also bound to the exchange \"amq.fanout\"");

      link.down();
      Wait.until(() -> node.admin().get("/readyz").json().path("broker").asText(), "down"::equals);
      tab.role(AriaRole.LINK, "Overview").click();
      expect(tab.main()).containsText("The broker is away.");
    }
  }

  @Test
  void withoutABrokerTheSourcesPageSaysHowToGetOne() {
    Tab tab = open("sources");
    tab.press("New source");
    tab.field("RabbitMQ exchange").check();

    expect(tab.dialog()).containsText("squirrel.mq=rabbitmq");
  }
}
