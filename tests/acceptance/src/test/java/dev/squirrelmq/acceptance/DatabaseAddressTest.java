package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.PgBouncer;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The database's URL leads to a standby, a dead host or a pooler. */
@Tag("servers")
@ResourceLock(Starts.CLUSTER)
class DatabaseAddressTest {
  @AutoClose private final Receiver receiver = Receiver.start();

  @Test
  void aNodeRecoversAfterItsAddressHasLedToAStandby() {
    try (Postgres primary = Postgres.start();
        TcpProxy address = TcpProxy.to(primary.port())) {
      Database database = primary.newDatabase();
      try (NodeProcess node = NodeProcess.builder().database(database.through(address)).start();
          Postgres standby = primary.startStandby()) {
        new Caller(node.admin()).subscribe("s", receiver);

        address.redirect(standby.port());
        Wait.until(() -> publish(node.admin()).status(), status -> status == 503);
        Wait.until(() -> node.admin().get("/readyz").status(), status -> status == 503);
        // As with DNS, the connections that were made meanwhile stay where they are.
        address.leadTo(primary.port());

        assertPushed(node);
        String sessions =
            "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'squirrel%'";
        assertThat(database.at(standby.port()).number(sessions)).isZero();
      }
    }
  }

  @Test
  void aSilentFirstHostCostsNoRequest() {
    Database database = Postgres.shared().newDatabase();
    try (TcpProxy silent = TcpProxy.to(Postgres.shared().port())) {
      silent.stall();
      String url = database.url().replace("//", "//127.0.0.1:" + silent.port() + ",");
      var both = new Database(url, database.user(), database.password());
      try (NodeProcess node = NodeProcess.builder().database(both).start()) {
        new Caller(node.admin()).subscribe("s", receiver);

        // So many reads at once make the pool open new connections.
        var reads =
            IntStream.range(0, 32)
                .mapToObj(n -> node.admin().sendAsync("GET", "/v1/messages", ""))
                .toList();

        assertThat(reads).allSatisfy(read -> read.join().expect(200));
        assertPushed(node);
      }
    }
  }

  @Test
  void aPoolerInTransactionModeIsRefusedBeforeAnyTableIsMade() {
    Database database = Postgres.shared().newDatabase();
    try (PgBouncer pooler = PgBouncer.start(Postgres.shared(), "transaction");
        NodeProcess node = NodeProcess.builder().database(database.at(pooler.port())).launch()) {
      assertThat(node.process().awaitExit()).isNotZero();
      assertThat(node.log()).contains("pooler in transaction mode", "pool_mode=session");
      assertThat(database.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"))
          .isZero();
    }
  }

  @Test
  void aPoolerInSessionModeWorks() {
    Database database = Postgres.shared().newDatabase();
    try (PgBouncer pooler = PgBouncer.start(Postgres.shared(), "session");
        NodeProcess node = NodeProcess.builder().database(database.at(pooler.port())).start()) {
      new Caller(node.admin()).subscribe("s", receiver);

      assertPushed(node);
    }
  }

  private void assertPushed(NodeProcess node) {
    Api.Reply accepted = Wait.until(() -> publish(node.admin()), reply -> reply.status() == 202);
    String id = accepted.json().get("id").asText();
    receiver.await(push -> push.id().equals(id));
  }

  private static Api.Reply publish(Api api) {
    return api.post("/v1/topics/order.add/messages", "{}");
  }
}
