package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.HostsFile;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.Project;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Wait;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every server has an underscore in its name, as Docker Compose makes them. */
@Tag("servers")
class ComposeNamesTest {
  private static final String HOSTS =
      HostsFile.option("shop_db_1", "shop_mq_1", "shop_squirrel_1", "shop_hook_1");

  @Test
  void aNodeReachesItsServersAndTheCommandLineReachesTheNode() {
    RabbitMq broker = RabbitMq.shared();
    var database = Postgres.shared().newDatabase();
    try (NodeProcess node =
        NodeProcess.builder()
            .jvmOptions(HOSTS)
            .database(database)
            .rabbitMq(broker)
            .setting("squirrel.database.url", at("shop_db_1", database.url()))
            .setting("squirrel.rabbitmq.url", at("shop_mq_1", broker.newVirtualHost()))
            .setting("squirrel.rabbitmq.management-url", at("shop_mq_1", broker.managementUrl()))
            .start()) {
      Api app = node.newApp();
      app.put("/v1/keys/owner", Api.json("{role: 'owner'}")).expect(201);

      Wait.until(() -> app.post("/v1/keys/owner/amqp-credentials"), reply -> reply.status() == 200);
      assertThat(listApps(at("shop_squirrel_1", node.url()), true)).contains(app.appName());
      assertThat(listApps(at("not_there", node.url()), false))
          .contains("not_there", "cannot connect");
    }
  }

  @Test
  void aPushReachesItsReceiverUnderThatName() {
    try (Receiver receiver = Receiver.start();
        NodeProcess node = NodeProcess.builder().jvmOptions(HOSTS).start()) {
      String url = at("shop_hook_1", receiver.url());
      String settings = "{topics: ['t'], target: {type: 'http', url: '%s'}}".formatted(url);
      node.admin().put("/v1/subscriptions/hook", Api.json(settings)).expect(201);

      node.admin().post("/v1/topics/t/messages", "x").expect(202);

      assertThat(receiver.await(1).get(0).header("Host")).startsWith("shop_hook_1:");
    }
  }

  private static String at(String host, String url) {
    assertThat(url).contains("127.0.0.1");
    return url.replace("127.0.0.1", host);
  }

  private static String listApps(String url, boolean succeeds) {
    var command =
        new ProcessBuilder(
            NodeProcess.java(), HOSTS, "-jar", Project.jar().toString(), "apps", "list");
    command.environment().put("SQUIRREL_URL", url);
    command.environment().put("SQUIRREL_TOKEN", NodeProcess.ADMIN_TOKEN);
    try (ChildProcess process = ChildProcess.start(command)) {
      assertThat(process.awaitExit() == 0).as(process.output()).isEqualTo(succeeds);
      return process.output();
    }
  }
}
