package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;

import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.TcpProxy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class ClusterPageTest extends ConsoleCase {
  @Test
  void theConsoleShowsTheWholeClusterAndOutlastsTheLossOfItsNode() {
    Database database = Postgres.shared().newDatabase();
    try (NodeProcess first = NodeProcess.builder().database(database).start();
        NodeProcess second = NodeProcess.builder().database(database).start();
        TcpProxy balancer = TcpProxy.to(first.port())) {
      Tab tab = newTab(balancer.url(), desktop());
      tab.visit("subscriptions");
      tab.signIn(first.adminToken());
      tab.press("New subscription");
      tab.fill("Name", "credit");
      tab.fill("Topics", "order.#");
      tab.field("Pull").check();
      tab.confirm("Create");

      String id =
          second
              .admin()
              .post("/v1/messages", json("{topic: 'order.add', data: 1}"))
              .ok()
              .path("id")
              .asText();
      expect(tab.row(id)).containsText("Pending");
      tab.press("Discard all");
      expect(tab.button(tab.dialog(), "Discard 1")).isEnabled();

      first.kill();
      expect(tab.page().getByText("Not live")).isVisible();
      balancer.redirect(second.port());
      expect(tab.page().getByText("Not live")).hasCount(0);
      tab.confirm("Discard 1");

      expect(tab.main()).containsText("The backlog is empty");
    }
  }
}
