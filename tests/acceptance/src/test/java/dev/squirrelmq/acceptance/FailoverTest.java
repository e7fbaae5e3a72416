package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api.Reply;
import dev.squirrelmq.testbed.DatabaseServer;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("servers")
@ResourceLock(Starts.CLUSTER)
class FailoverTest {
  /** Enough that each node owns some. */
  private static final int SUBSCRIPTIONS = 6;

  @AutoClose
  private final Receiver receiver =
      Receiver.start(
          push -> {
            Wait.sleep(Duration.ofMillis(20));
            return Response.ok();
          });

  private OrderedStream startTraffic(Cluster cluster) {
    Caller app = new Caller(cluster.east().admin());
    for (int n = 0; n < SUBSCRIPTIONS; n++) {
      app.subscribe("s" + n, receiver);
    }
    var stream = new OrderedStream(cluster);
    stream.awaitProgress();
    return stream;
  }

  private void assertAllArriveInOrder(OrderedStream stream, NodeProcess node) {
    stream.awaitProgress();
    List<String> ids = stream.finish();
    for (int n = 0; n < SUBSCRIPTIONS; n++) {
      String name = "s" + n;
      new Subscriber(new Caller(node.admin()), name).awaitField("/stats/delivered", ids.size());
      List<Request> pushes =
          receiver.requests().stream()
              .filter(push -> push.header("Squirrel-Subscription").equals(name))
              .toList();
      assertThat(pushes).extracting(Request::id).containsAll(ids);
      stream.assertOrderKept(pushes);
    }
  }

  @Test
  void whenANodeIsKilledTheOtherTakesOverWithOrderKept() {
    try (Cluster cluster = Cluster.start(DatabaseServer.chosen())) {
      OrderedStream stream = startTraffic(cluster);

      cluster.east().kill();

      assertAllArriveInOrder(stream, cluster.west());
    }
  }

  @Test
  void whatAKilledNodeHadNotScreenedIsScreenedByTheOther() {
    try (Cluster cluster = Cluster.start(DatabaseServer.chosen())) {
      Caller app = new Caller(cluster.east().admin());
      String slow =
          "L.all(x, L.all(y, x == y))".replace("L", Collections.nCopies(20, 1).toString());
      Subscriber hook =
          app.subscribe(
              "hook",
              receiver,
              "filter: {when: '" + slow + " && data % 100 == 99'}, transform: '[data]'");
      app.publishMany(300, "a", "orderKey: 'k'");

      cluster.east().kill();

      hook.as(app.at(cluster.west())).awaitField("/stats/pending", 0);
      assertThat(receiver.bodies().stream().distinct()).containsExactly("[99]", "[199]", "[299]");
    }
  }

  @Test
  void whenANodeIsFrozenTheOtherTakesOverAndItRejoinsOnWaking() {
    try (Cluster cluster = Cluster.start(DatabaseServer.chosen())) {
      OrderedStream stream = startTraffic(cluster);

      cluster.east().freeze();
      assertAllArriveInOrder(stream, cluster.west());
      cluster.east().thaw();

      cluster.west().stop();
      Caller app = new Caller(cluster.east().admin());
      Reply reply = Wait.until(() -> app.tryPublish("a", "last"), r -> r.status() != 503);
      for (int n = 0; n < SUBSCRIPTIONS; n++) {
        new Subscriber(app, "s" + n).await(reply.ok().get("id").asText(), "delivered");
      }
    }
  }

  @Test
  void aRollingRestartCausesNoDuplicate() {
    try (Cluster cluster = Cluster.start(DatabaseServer.chosen())) {
      OrderedStream stream = startTraffic(cluster);

      for (NodeProcess node : cluster.nodes()) {
        node.restart();
        stream.awaitProgress();
      }

      assertAllArriveInOrder(stream, cluster.east());
      assertThat(receiver.requests())
          .extracting(push -> push.header("Squirrel-Subscription") + " " + push.id())
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void whileTheDatabaseIsDownPublishesGet503AndAfterwardsWorkGoesOn() {
    try (DatabaseServer server = DatabaseServer.startChosen();
        Cluster cluster = Cluster.start(server)) {
      OrderedStream stream = startTraffic(cluster);

      server.stop();
      for (NodeProcess node : cluster.nodes()) {
        Reply refusal = new Caller(node.admin()).tryPublish("a", "refused").expect(503);
        assertThat(refusal.header("Retry-After")).isNotEmpty();
        Wait.until(() -> node.admin().get("/readyz"), reply -> reply.status() == 503);
        node.admin().get("/healthz").expect(200);
      }
      server.resume();

      cluster
          .nodes()
          .forEach(n -> Wait.until(() -> n.admin().get("/readyz").status(), s -> s == 200));
      assertAllArriveInOrder(stream, cluster.west());
    }
  }
}
