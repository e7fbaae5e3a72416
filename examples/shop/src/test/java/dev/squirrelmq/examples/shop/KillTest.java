package dev.squirrelmq.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Trace;
import dev.squirrelmq.test.TestNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Ports;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.net.URI;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Kills services with SIGKILL at the worst moments. A proxy and a lock hold each one there. */
@Tag("servers")
class KillTest {
  @RegisterExtension final TestNode node = TestNode.start();
  @AutoClose private final TcpProxy network = TcpProxy.to(URI.create(node.url()).getPort());

  private final Database orders = Postgres.shared().newDatabase();
  private final Database credits = Postgres.shared().newDatabase();
  private final int orderPort = Ports.reserve();
  private final List<ChildProcess> processes = new ArrayList<>();

  @AfterEach
  void stopServices() {
    processes.forEach(ChildProcess::close);
  }

  @Test
  void thePointsAreExactAfterBothServicesAreKilled() throws Exception {
    ChildProcess order = start("order", orders, orderPort);
    ChildProcess credit = start("credit", credits, 0);
    awaitReady(order);
    awaitReady(credit);

    // The order service dies between its commit and the send.
    network.down();
    new Api("http://127.0.0.1:" + orderPort).post("/orders", new Order("A-1", "ada", 120)).ok();
    order.end("KILL");
    network.restore();
    assertThat(orders.number("SELECT COUNT(*) FROM orders")).isOne();
    assertThat(node.squirrel().messages().list(MessageQuery.ALL, Paging.FIRST).items()).isEmpty();

    // Its successor sends the message. The credit service writes, and dies before it acknowledges.
    try (Connection blocker = credits.connect();
        Statement lock = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      lock.execute("LOCK TABLE credits");
      start("order", orders, orderPort);
      Wait.until(
          () -> credits.number("SELECT COUNT(*) FROM pg_locks WHERE NOT granted"), n -> n > 0);
      network.down();
      blocker.rollback();
    }
    Wait.until(this::points, points -> points > 0);
    credit.end("KILL");
    network.restore();
    assertThat(delivery().state()).isEqualTo(DeliveryState.PENDING);

    // The lease runs out, and the message comes again.
    node.advance(Duration.ofMinutes(1));
    start("credit", credits, 0);

    Trace.Leg delivery = Wait.until(this::delivery, leg -> leg.state() == DeliveryState.DELIVERED);
    assertThat(delivery.attempts()).hasSizeGreaterThan(1);
    assertThat(points()).isEqualTo(120);
  }

  private long points() {
    return credits.number("SELECT COALESCE(SUM(points), 0) FROM credits");
  }

  private Trace.Leg delivery() {
    List<Trace> messages = node.squirrel().messages().list(MessageQuery.ALL, Paging.FIRST).items();
    assertThat(messages).hasSize(1);
    return node.squirrel().messages().trace(messages.get(0).id()).deliveries().get(0);
  }

  private ChildProcess start(String service, Database database, int port) {
    ChildProcess process =
        ChildProcess.start(
            new ProcessBuilder(
                NodeProcess.java(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                ShopApplication.class.getName(),
                "--spring.profiles.active=" + service,
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--spring.datasource.url=" + database.url(),
                "--spring.datasource.username=" + database.user(),
                "--spring.datasource.password=" + database.password(),
                "--squirrel.url=" + network.url(),
                "--squirrel.token=" + node.adminToken()));
    processes.add(process);
    return process;
  }

  private static void awaitReady(ChildProcess service) {
    service.await("the service to start", () -> service.output().contains("Started Shop"));
  }
}
