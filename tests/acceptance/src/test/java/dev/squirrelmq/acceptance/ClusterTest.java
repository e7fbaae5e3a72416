package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.Api.Reply;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.DatabaseServer;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

@Tag("servers")
class ClusterTest {
  private static final Map<Class<?>, Cluster> CLUSTERS = new ConcurrentHashMap<>();

  private final Cluster cluster =
      CLUSTERS.computeIfAbsent(getClass(), unused -> Cluster.start(server()));
  @AutoClose private final Receiver receiver = Receiver.start();
  private final Caller east = new Caller(cluster.east().newApp());
  private final Caller west = east.at(cluster.west());

  DatabaseServer server() {
    return DatabaseServer.chosen();
  }

  @AfterAll
  static void stop(TestInfo test) {
    CLUSTERS.remove(test.getTestClass().orElseThrow()).close();
  }

  private Caller either(int turn) {
    return turn % 2 == 0 ? east : west;
  }

  /** Keeps an app's new work from the sweep, so that only a signal can wake another node. */
  private void hideFromTheSweep(Caller app) {
    Database database = cluster.database();
    boolean postgres = server() instanceof Postgres;
    String apps = postgres ? "app_row" : "squirrel_app";
    long appId =
        database.number("SELECT id FROM " + apps + " WHERE name = '" + app.api().appName() + "'");
    String trigger =
        postgres
            ? """
            CREATE FUNCTION untouched_%1$d() RETURNS trigger LANGUAGE plpgsql
              AS 'BEGIN NEW.touched_at := OLD.touched_at; RETURN NEW; END';
            CREATE TRIGGER untouched_%1$d BEFORE UPDATE ON counter
              FOR EACH ROW WHEN (NEW.app_id = %1$d) EXECUTE FUNCTION untouched_%1$d()"""
            : """
            CREATE TRIGGER untouched_%1$d BEFORE UPDATE ON squirrel_counter
              FOR EACH ROW SET NEW.touched_at = IF(NEW.app_id = %1$d, OLD.touched_at, NEW.touched_at)""";
    database.execute(trigger.formatted(appId));
  }

  @Test
  void nodesThatStartTogetherMigrateOnce() {
    String history = "SELECT count(*) - count(DISTINCT script) FROM squirrel_schema_history";

    assertThat(cluster.database().number(history)).isZero();
    assertThat(cluster.nodes()).allMatch(node -> node.admin().get("/readyz").status() == 200);
  }

  @Test
  void aPublishOnOneNodeIsRoutedByWhatTheOtherHasJustAnswered() {
    Subscriber moving = east.subscribe("moving", "topics: ['t0']");
    for (int n = 1; n <= 20; n++) {
      moving.as(either(n)).patch("topics: ['t" + n + "']");
      assertThat(either(n + 1).tryPublish("t" + n, "x", "mandatory: true").status()).isEqualTo(202);
      assertThat(either(n + 1).state(either(n + 1).publish("t" + (n - 1), "x")))
          .isEqualTo("unrouted");
    }
  }

  @Test
  void whatOneNodeHasMadeWorksOnTheOtherAtOnce() {
    for (int n = 0; n < 6; n++) {
      NodeProcess other = cluster.node(n + 1);
      Caller partner = either(n).newKey("partner" + n, "publish: ['a'], subscribe: ['a']");
      Subscriber own = partner.at(other).subscribe("own" + n, "topics: ['a']");
      String id = partner.publish("a", "x");

      assertThat(own.as(partner).pull()).extracting(Pulled::id).containsExactly(id);
      assertThat(own.state(id)).isEqualTo("pending");
    }
  }

  @Test
  void aKeyThatIsNarrowedOrDeletedOnOneNodeIsSoOnTheOther() {
    Caller partner = east.newKey("partner", "publish: ['#']").at(cluster.west());
    partner.publish("a", "x");

    east.put("/v1/keys/partner").expect(200);
    Wait.until(() -> partner.tryPublish("a", "x"), reply -> reply.status() == 403);
    east.delete("/v1/keys/partner").expect(204);
    Wait.until(() -> partner.get("/v1/me"), reply -> reply.status() == 401);
  }

  @Test
  void batchesThatRaceWithTheSameKeysInOppositeOrdersAreStoredOnce() {
    Subscriber work = east.subscribe("work");
    for (int round = 0; round < 5; round++) {
      List<ObjectNode> batch = new ArrayList<>();
      for (int n = 0; n < 20; n++) {
        batch.add(
            envelope("a", "x").put("idempotencyKey", round + "-" + n).put("orderKey", "" + n));
      }
      List<ObjectNode> reversed = new ArrayList<>(batch);
      Collections.reverse(reversed);

      List<Set<String>> ids =
          Race.of(
              4,
              n -> {
                Reply reply = either(n).api().post("/v1/messages", n % 2 == 0 ? batch : reversed);
                return Set.copyOf(Caller.column(reply.expect(202).json(), "id"));
              });

      assertThat(Set.copyOf(ids)).hasSize(1);
    }
    assertThat(work.listed("pending")).hasSize(100);
  }

  @Test
  void aLongPollOnOneNodeIsWokenByTheOtherAndItsReceiptWorksThere() {
    Subscriber work = east.subscribe("work");
    hideFromTheSweep(east);
    var poll = work.as(west).poll();
    work.as(west).awaitOpenPulls(1);
    // This pull is served after the long poll, which has therefore found nothing and waits.
    assertThat(work.as(west).pull()).isEmpty();

    String id = east.publish("a", "x");

    assertThat(poll.join()).extracting(Pulled::id).containsExactly(id);
    work.settle("ack", poll.join().get(0));
    assertThat(work.as(west).state(id)).isEqualTo("delivered");
  }

  @Test
  void aPublishWakesTheNodeThatOwnsThePushSubscription() {
    Subscriber hook = east.subscribe("hook", receiver);
    hideFromTheSweep(east);

    // One of the two nodes is not the owner. A new owner looks for work unasked, so each has two.
    for (int n = 0; n < 4; n++) {
      hook.await(either(n).publish("a", "x"), "delivered");
    }
  }

  @Test
  void workersOnBothNodesNeverShareAMessage() {
    Subscriber work = east.subscribe("work");
    List<String> ids = west.publishMany(400, "a");

    List<List<Pulled>> shares = Race.of(8, n -> work.as(either(n)).take(50));

    assertThat(shares.stream().flatMap(List::stream).map(Pulled::id))
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void tenThousandMessagesDueInOneSecondArriveExactlyOnceAndNoneEarly() {
    Subscriber hook = east.subscribe("hook", receiver);
    Instant due = Instant.now().plusSeconds(8).truncatedTo(ChronoUnit.SECONDS);
    Set<String> ids = new HashSet<>();
    for (int batch = 0; batch < 10; batch++) {
      ids.addAll(either(batch).publishMany(1000, "a", "deliverAt: '" + due + "'"));
    }

    hook.awaitField("/stats/delivered", 10_000);

    assertThat(ids).hasSize(10_000);
    assertThat(receiver.ids().size()).isEqualTo(10_000);
    assertThat(new HashSet<>(receiver.ids())).isEqualTo(ids);
    assertThat(receiver.requests().get(0).at()).isAfterOrEqualTo(due);
  }

  @Test
  void timeZonesDoNotMatter() {
    Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    for (int n = 0; n < 2; n++) {
      JsonNode trace = either(n + 1).trace(either(n).publish("a", "x", "delay: '1h'"));

      assertThat(trace.get("state").asText()).isEqualTo("scheduled");
      assertThat(Caller.instant(trace.get("deliverAt")).minusSeconds(3600))
          .isBetween(before, Instant.now());
    }
  }

  @Test
  void anOrderKeyHoldsWhenItsMessagesComeThroughBothNodes() {
    Subscriber hook = east.subscribe("hook", receiver);

    List<String> ids =
        IntStream.range(0, 60).mapToObj(n -> either(n).publish("a", "x", "orderKey: 'k'")).toList();

    hook.awaitField("/stats/delivered", 60);
    assertThat(receiver.ids()).isEqualTo(ids);
  }

  @Test
  void concurrencyHoldsAcrossNodes() {
    var gate = new Gate();
    receiver.answer(gate);
    Subscriber hook = east.subscribe("hook", receiver, "concurrency: 2");
    Race.of(4, n -> either(n).publishMany(5, "a"));

    receiver.await(2);
    cluster.nodes().forEach(Witness::awaitALaterPush);

    assertThat(receiver.requests()).hasSize(2);
    gate.open();
    hook.awaitField("/stats/delivered", 20);
  }

  @Test
  void ratesAndMaxPendingHoldAcrossNodesGiveOrTakeABatch() {
    Caller limited = east.newKey("limited", "publish: ['#'], ratePerSecond: 2");
    limited.publishMany(1000, "a");
    limited.at(cluster.west()).tryPublishMany(1000, "a");
    limited.at(cluster.west()).tryPublish("a", "x").expect(429);

    east.put(east.appPath(), "maxPending: 10").expect(200);
    List<Integer> statuses =
        IntStream.range(0, 20)
            .mapToObj(n -> either(n).tryPublish("a", "x", "delay: '1h'").status())
            .toList();
    assertThat(Collections.frequency(statuses, 202)).isBetween(10, 12);
  }

  @Test
  void aSubscriptionsRateHoldsForPullsOnBothNodes() {
    Subscriber work = east.subscribe("work", "ratePerSecond: 10");
    east.publishMany(40, "a");
    Instant began = Instant.now();

    Race.of(2, n -> work.as(either(n)).take(20));

    assertThat(Instant.now()).isAfter(began.plusMillis(1900));
  }

  @Test
  void bothNodesTellThatASubscriptionIsBackingOff() {
    receiver.answer(push -> Response.status(503));
    Subscriber hook = east.subscribe("hook", receiver);
    west.publishMany(30, "a");

    hook.awaitField("/health", "backing-off");
    assertThat(hook.as(west).awaitField("/health", "backing-off").get("lastError").asText())
        .contains("503");
    east.delete(hook.path() + "?force=true").expect(204);
  }
}
