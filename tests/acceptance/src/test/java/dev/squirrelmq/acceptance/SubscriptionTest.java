package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.target;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.acceptance.Subscriber.Pulled;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubscriptionTest extends Scenario {
  @Test
  void defaultsAreFilledIn() {
    JsonNode made = app.trySubscribe("hook", target(receiver)).expect(201).json();

    var expected =
        Caller.object(
            "name: 'hook', concurrency: 32, onDead: 'block', owner: 'admin'",
            "paused: false, health: 'ok'");
    assertThat(made.properties()).containsAll(expected.properties());
    assertThat(made.at("/target/timeout").asText()).isEqualTo("30s");
    assertThat(made.at("/retry/maxAttempts").asInt()).isEqualTo(20);
    assertThat(made.at("/retry/initialDelay").asText()).isEqualTo("5s");
    assertThat(made.at("/retry/multiplier").asDouble()).isEqualTo(2);
    assertThat(made.at("/retry/maxDelay").asText()).isEqualTo("20m");
  }

  @Test
  void putReplacesTheSettingsAndPatchMergesThem() {
    Subscriber work = app.subscribe("work", "ttl: '1h', maxBacklog: 5, retry: {maxAttempts: 3}");

    JsonNode patched = work.patch("ttl: null, retry: {initialDelay: '1s'}");
    assertThat(patched.hasNonNull("ttl")).isFalse();
    assertThat(patched.get("maxBacklog").asInt()).isEqualTo(5);
    assertThat(patched.at("/retry/maxAttempts").asInt()).isEqualTo(3);

    JsonNode replaced = app.trySubscribe("work").expect(200).json();
    assertThat(replaced.hasNonNull("maxBacklog")).isFalse();
    assertThat(replaced.at("/retry/maxAttempts").asInt()).isEqualTo(20);
  }

  @Test
  void ofRacingEditsOfOneVersionOneWins() {
    Subscriber work = app.subscribe("work");
    Caller editor = app.header("If-Match", app.get(work.path()).header("ETag"));

    List<Integer> statuses =
        Race.of(6, n -> editor.patch(work.path(), "description: 'by " + n + "'").status());

    assertThat(statuses).containsOnlyOnce(200).containsOnly(200, 412);
    assertThat(work.get().get("description").asText()).isEqualTo("by " + statuses.indexOf(200));
  }

  @Test
  void racingPatchesOfDifferentFieldsAllHold() {
    Subscriber work = app.subscribe("work");
    List<String> changes =
        List.of("ttl: '1h'", "maxBacklog: 5", "concurrency: 3", "onDead: 'skip'");

    Race.of(changes.size(), n -> work.patch(changes.get(n)));

    assertThat(work.get().properties())
        .containsAll(Caller.object(changes.toArray(String[]::new)).properties());
  }

  @Test
  void racingCreationsMakeOneSubscription() {
    assertThat(Race.of(6, n -> app.trySubscribe("work").status()))
        .containsOnlyOnce(201)
        .containsOnly(200, 201);
  }

  @Test
  void aPausedSubscriptionCollectsAndStaysPausedThroughEdits() {
    Subscriber hook = app.subscribe("hook", receiver);
    assertThat(hook.act("pause").get("paused").asBoolean()).isTrue();
    String oldest = app.publishMany(3, "a").get(0);
    app.trySubscribe("hook", target(receiver), "paused: false").expect(200);
    Witness.awaitALaterPush(node);
    assertThat(receiver.requests()).isEmpty();
    assertThat(hook.awaitField("/stats/pending", 3).at("/stats/oldestPendingAt"))
        .isEqualTo(app.trace(oldest).get("publishedAt"));

    assertThat(hook.act("resume").get("paused").asBoolean()).isFalse();

    JsonNode stats = hook.awaitField("/stats/delivered", 3).get("stats");
    assertThat(stats.get("pending").asInt()).isZero();
    assertThat(stats.hasNonNull("oldestPendingAt")).isFalse();
  }

  @Test
  void pauseAndDeleteStopWhatWaitsForASlot() {
    var gate = new Gate();
    receiver.answer(gate);
    Subscriber paused = app.subscribe("paused", receiver, "concurrency: 1");
    Subscriber deleted = app.subscribe("deleted", receiver, "concurrency: 1");
    app.publishMany(10, "a");
    receiver.await(2);

    paused.act("pause");
    app.delete(deleted.path() + "?force=true").expect(204);
    gate.open();

    paused.awaitField("/stats/delivered", 1);
    Witness.awaitALaterPush(node);
    assertThat(receiver.requests()).hasSize(2);
  }

  @Test
  void changingTheTargetKeepsTheBacklog() {
    Subscriber moving = app.subscribe("moving");
    app.publishMany(3, "a");

    app.trySubscribe("moving", target(receiver)).expect(200);
    moving.awaitField("/stats/delivered", 3);
    assertThat(moving.get().get("secret").asText()).startsWith("whsec_");
    moving.act("pause");
    List<String> later = app.publishMany(3, "a");
    app.trySubscribe("moving").expect(200);
    moving.act("resume");

    assertThat(moving.take(3)).extracting(Pulled::id).isEqualTo(later);
    assertThat(receiver.requests()).hasSize(3);
  }

  @Test
  void deletingPendingOrDeadDeliveriesNeedsForce() {
    Subscriber work = app.subscribe("work");
    app.publish("a", "x");
    app.delete(work.path()).expect(409);
    work.settle("reject", work.takeOne());
    app.delete(work.path()).expect(409);
    work.count("discard", "all: true, state: 'dead'");

    app.delete(work.path()).expect(204);
    app.delete(work.path()).expect(404);
  }

  @Test
  void aDeletedNameStartsEmpty() {
    Subscriber work = app.subscribe("work");
    app.publishMany(3, "a", "orderKey: 'k'");
    Pulled old = work.takeOne();
    app.delete(work.path() + "?force=true").expect(204);

    app.subscribe("work");

    assertThat(work.get().at("/stats/pending").asInt()).isZero();
    assertThat(work.answer("ack", List.of(old))).containsExactly(old.receipt());
    String id = app.publish("a", "x", "orderKey: 'k'");
    assertThat(work.pull()).extracting(Pulled::id).containsExactly(id);
    assertThat(work.count("replay", "all: true")).isEqualTo(3);
  }

  @Test
  void deletingASubscriptionEndsItsLongPolls() {
    Subscriber work = app.subscribe("work");
    var poll = app.api().sendAsync("POST", work.path() + "/pull", Caller.object("wait: '60s'"));
    work.awaitOpenPulls(1);

    app.delete(work.path()).expect(204);

    assertThat(poll.join().status()).isEqualTo(404);
  }

  @Test
  void aTestMessageReachesOneSubscriptionWhateverItsTopics() {
    Subscriber work = app.subscribe("work", "topics: ['order'], filter: {tenant: 'acme'}");
    Subscriber other = app.subscribe("other");

    String id = work.act("test", "topic: 'ping', body: 'x'").get("id").asText();

    assertThat(work.takeOne().id()).isEqualTo(id);
    assertThat(other.pull()).isEmpty();
  }

  @Test
  void theListIsPagedByName() {
    List<String> names = List.of("a", "b", "c", "d", "e");
    names.forEach(app::subscribe);

    assertThat(app.get("/v1/subscriptions?limit=2").ok().get("items")).hasSize(2);
    assertThat(app.list("/v1/subscriptions?limit=2", "name")).isEqualTo(names);
  }
}
