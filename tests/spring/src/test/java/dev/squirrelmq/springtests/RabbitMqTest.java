package dev.squirrelmq.springtests;

import static dev.squirrelmq.DeliveryState.DELIVERED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Published;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Ports;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.TcpProxy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Listeners that are fed through queues, in an app with a virtual host of its own. */
@Tag("servers")
class RabbitMqTest extends OneApplication
    implements ListenerSuite, ContextSuite, TransactionSuite, StockListenerSuite {
  private NodeProcess node;
  private TcpProxy toBroker;
  private String token;

  @Override
  protected Application describe() {
    RabbitMq broker = RabbitMq.shared();
    node = NodeProcess.builder().rabbitMq(broker).start();
    toBroker = TcpProxy.to(broker.port());
    token = Application.newOwner(node);
    String app = new Api(node.url()).token(token).get("/v1/me").ok().get("app").asText();
    return fedByQueues(
            ListenerSuite.Methods.class,
            ContextSuite.Methods.class,
            TransactionSuite.Methods.class,
            StockListenerSuite.Methods.class,
            StockListenerSuite.Containers.class,
            StockListenerSuite.Handlers.class,
            Held.class)
        .jpa(Postgres.shared().newDatabase())
        .web()
        .with("actuator", "rabbit")
        .set("spring.rabbitmq.host", "127.0.0.1")
        .set("spring.rabbitmq.port", broker.port())
        .set("spring.rabbitmq.virtual-host", "squirrel." + app);
  }

  @AfterAll
  @Override
  protected void stop() {
    super.stop();
    toBroker.close();
    node.stop();
  }

  @Test
  void aListenersSubscriptionIsAQueueWithReceipts() {
    assertThat(squirrel().subscriptions().get("orders").settings().target())
        .isEqualTo(TargetSettings.queue("squirrel.listener.orders", true));
  }

  @Test
  void aCallThatLosesItsConnectionIsSettledAndTheNextMessageComes() {
    Published running = squirrel().publish("cut-off", "running");
    calls().await("cut-off", 1);

    toBroker.cut();
    calls().open("cut-off");

    await(DELIVERED, running);
    await(DELIVERED, squirrel().publish("cut-off", "next"));
    assertThat(calls().of("cut-off")).containsExactly("running", "next");
  }

  @Test
  void aShutdownHandsBackWhatHasNotBegun() {
    LifecycleTest.checkHandOver(() -> fedByQueues(LifecycleTest.Slow.class));
  }

  /** The first host has no broker behind it. */
  private Application fedByQueues(Class<?>... beans) {
    return Application.of(beans)
        .standalone(node.url(), token)
        .set("squirrel.mq", "RabbitMQ")
        .set(
            "squirrel.rabbitmq.url",
            "amqp://guest:guest@127.0.0.1:%d/,amqp://guest:guest@127.0.0.1:%d/"
                .formatted(Ports.reserve(), toBroker.port()));
  }

  record Held(Calls calls) {
    @SquirrelListener(subscription = "cut-off", topics = "cut-off")
    void held(String text) throws InterruptedException {
      calls.add("cut-off", text);
      calls.pass("cut-off");
    }
  }
}
