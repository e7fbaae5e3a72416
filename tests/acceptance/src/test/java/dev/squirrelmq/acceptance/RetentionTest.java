package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Wait;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class RetentionTest extends Scenario {
  private static final Map<StoreKind, NodeProcess> NODES = new ConcurrentHashMap<>();

  @Override
  NodeProcess node() {
    return NODES.computeIfAbsent(
        store, kind -> kind.node().setting("squirrel.retention", "1s").start());
  }

  private void awaitRemoval(String id) {
    Wait.until(() -> app.get("/v1/messages/" + id), reply -> reply.status() == 404);
  }

  /** Waits until retention has passed over everything that is older than this call. */
  private void awaitASweep() {
    awaitRemoval(app.publish("unheard", "x"));
  }

  @Test
  void whatIsFinishedGoesAndWhatIsOwedStays() {
    Subscriber work = app.subscribe("work", "topics: ['a']");
    List<String> ids = app.publishMany(4, "a");
    work.settle("ack", work.takeOne());
    work.settle("reject", work.takeOne());
    work.count("discard", "state: 'pending'", Subscriber.ids(ids.get(2)));
    String scheduled = app.publish("a", "x", "delay: '1h'");
    String cancelled = app.publish("a", "x", "delay: '1h'");
    app.post("/v1/messages/" + cancelled + "/cancel").expect(200);

    List.of(ids.get(0), ids.get(2), cancelled).forEach(this::awaitRemoval);
    awaitASweep();

    assertThat(app.messages("")).containsExactly(scheduled, ids.get(3), ids.get(1));
    assertThat(work.takeOne().body()).isEqualTo("3");
    assertThat(work.delivery(ids.get(1)).get("attempts")).hasSize(1);
  }

  @Test
  void aMessageStaysUntilTheRetentionHasPassedAfterItsLastDelivery() {
    Subscriber quick = app.subscribe("quick", "topics: ['a']");
    Subscriber slow = app.subscribe("slow", "topics: ['a']");
    String id = app.publish("a", "x");
    quick.settle("ack", quick.takeOne());
    awaitASweep();
    assertThat(quick.state(id)).isEqualTo("delivered");

    Instant finished = Instant.now();
    slow.settle("ack", slow.takeOne());
    awaitRemoval(id);

    assertThat(Instant.now()).isAfter(finished.plusMillis(999));
  }

  @Test
  void aPartnerThatNeverPullsHoldsNoMessageAndCannotLiftItsKeepFor() {
    app.patch(app.appPath(), "retention: '1h'").expect(200);
    Caller partner = app.newKey("partner", "subscribe: ['#'], keepFor: '1s'");
    Subscriber idle = partner.subscribe("idle");
    partner.patch("/v1/keys/partner", "keepFor: '30d'").expect(403);
    assertThat(partner.get("/v1/me").ok().at("/permissions/keepFor").asText()).isEqualTo("1s");
    String id = app.publish("a", "x");

    assertThat(idle.await(id, "discarded").get("discardReason").asText()).isEqualTo("keepFor");
    assertThat(node().log()).contains("Deliveries to idle in the app " + app.api().appName());

    app.patch(app.appPath(), "retention: null").expect(200);
    awaitRemoval(id);
  }

  @Test
  void timesThatCannotBeKeptAreRefused() {
    assertThat(app.patch(app.appPath(), "retention: '0s'").expect(400).text())
        .contains("retention", "from 1s");
    assertThat(app.put("/v1/keys/k", "keepFor: '0s'").expect(400).text())
        .contains("keepFor", "from 1s");
    assertThat(app.put("/v1/keys/k", "role: 'owner', keepFor: '1d'").expect(400).text())
        .contains("only for client keys");

    assertThat(app.put("/v1/keys/k").ok().get("keepFor").asText()).isEqualTo("14d");
    assertThat(app.patch("/v1/keys/k", "role: 'owner'").ok().get("keepFor").isNull()).isTrue();
  }

  @Test
  void anIdempotencyKeyIsForgottenWithItsMessage() {
    String id = app.publish("a", "x", "idempotencyKey: 'k'");
    awaitRemoval(id);

    assertThat(app.publish("a", "another", "idempotencyKey: 'k'")).isNotEqualTo(id);
  }

  @Test
  void theBacklogOfADeletedSubscriptionKeepsNoMessage() {
    Subscriber work = app.subscribe("work");
    String id = app.publish("a", "x");
    app.delete(work.path() + "?force=true").expect(204);

    awaitRemoval(id);
    assertThat(app.messages("")).isEmpty();
  }

  @Test
  void aDeadLetterGoesOnceItsCopyHasReachedASubscriptionUnlessItHoldsAKey() {
    Subscriber morgue = app.subscribe("morgue", "topics: ['dead']");
    Subscriber heard = app.subscribe("heard", "topics: ['a'], deadLetterTopic: 'dead'");
    Subscriber unheard = app.subscribe("unheard", "topics: ['b'], deadLetterTopic: 'void'");
    String forwarded = app.publish("a", "forwarded");
    String holding = app.publish("a", "holding", "orderKey: 'k'");
    String onlyCopy = app.publish("b", "x");
    heard.answer("reject", heard.take(2));
    unheard.settle("reject", unheard.takeOne());

    awaitRemoval(forwarded);
    awaitASweep();

    assertThat(heard.listed("dead")).containsExactly(holding);
    heard.awaitField("/stats/dead", 1);
    assertThat(unheard.listed("dead")).containsExactly(onlyCopy);
    assertThat(morgue.take(2)).extracting(d -> d.body()).containsExactly("forwarded", "holding");
  }
}
