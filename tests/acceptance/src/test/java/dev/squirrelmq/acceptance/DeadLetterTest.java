package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeadLetterTest extends Scenario {
  @Test
  void theLastFailedAttemptMakesADeadLetterAndARedriveCountsFromOne() {
    receiver.answer(push -> Response.of(500, "broken"));
    Subscriber hook =
        app.subscribe("hook", receiver, "retry: {maxAttempts: 3, initialDelay: '10ms'}");
    String id = app.publish("a", "x");
    assertThat(hook.awaitDeath(id)).isEqualTo("exhausted");
    JsonNode listed = app.get(hook.path() + "/deliveries?state=dead").ok().at("/items/0");
    var expected =
        Caller.object("topic: 'a', state: 'dead', deadReason: 'exhausted', attemptCount: 3");
    assertThat(listed.properties()).containsAll(expected.put("messageId", id).properties());
    assertThat(listed.get("lastError").asText()).contains("500");

    receiver.answer(push -> Response.status(push.attempt() < 3 ? 500 : 200));
    assertThat(hook.count("redrive", "all: true")).isEqualTo(1);

    assertThat(hook.await(id, "delivered").get("attempts")).hasSize(6);
    assertThat(receiver.requests()).extracting(Request::attempt).containsExactly(1, 2, 3, 1, 2, 3);
    assertThat(hook.awaitField("/stats/delivered", 1).at("/stats/dead").asInt()).isZero();
  }

  @Test
  void aReceiverCanRefuseAMessageForGoodButNotWithASuccess() {
    receiver.answer(
        push -> Response.status(Integer.parseInt(push.text())).header("Squirrel-Retry", "never"));
    Subscriber hook = app.subscribe("hook", receiver, QUICK_RETRY);

    assertThat(hook.awaitDeath(app.publish("a", "422"))).isEqualTo("rejected");
    hook.await(app.publish("a", "200"), "delivered");
    assertThat(receiver.requests()).hasSize(2);
  }

  @Test
  void theShorterTtlCountsThoughNobodyPullsOrThePushIsPaused() {
    Subscriber lenient = app.subscribe("lenient", "ttl: '1h'");
    Subscriber strict = app.subscribe("strict", receiver, "ttl: '200ms'");
    strict.act("pause");
    String lasting = app.publish("a", "x", "ttl: '2h'");
    String brief = app.publish("a", "x", "ttl: '200ms'");

    assertThat(lenient.awaitDeath(brief)).isEqualTo("expired");
    assertThat(strict.awaitDeath(lasting)).isEqualTo("expired");
    assertThat(lenient.pull()).extracting(Pulled::id).containsExactly(lasting);
  }

  @Test
  void whatHasExpiredIsNeverHandedOut() {
    Subscriber work = app.subscribe("work");
    String id = app.publish("a", "x", "ttl: '20ms'");
    Wait.untilPast(app.publishedAt(id).plusMillis(20));

    assertThat(work.pull()).isEmpty();
  }

  @Test
  void whatExpiresWhileItWaitsForASlotIsNeverPushed() {
    var gate = new Gate();
    receiver.answer(gate);
    Subscriber hook = app.subscribe("hook", receiver, "concurrency: 1");
    app.publish("a", "first");
    receiver.await(1);
    String brief = app.publish("a", "brief", "ttl: '100ms'");
    Wait.untilPast(app.publishedAt(brief).plusMillis(100));

    gate.open();

    assertThat(hook.awaitDeath(brief)).isEqualTo("expired");
    assertThat(receiver.bodies()).doesNotContain("brief");
  }

  @Test
  void aTtlCountsFromTheDueTime() {
    Subscriber work = app.subscribe("work");
    JsonNode reply = app.tryPublish("a", "x", "delay: '1s', ttl: '1s'").ok();

    work.awaitDeath(reply.get("id").asText());

    assertThat(Instant.now()).isAfter(Caller.instant(reply.get("deliverAt")).plusSeconds(1));
  }

  @Test
  void aRetryThatWouldComeTooLateExpiresAndARedriveHasNoTtl() {
    receiver.answer(push -> Response.status(500));
    Subscriber hook = app.subscribe("hook", receiver, SLOW_RETRY, "ttl: '1s'");
    String id = app.publish("a", "x", "ttl: '1s'");
    assertThat(hook.awaitDeath(id)).isEqualTo("expired");
    hook.act("pause");
    receiver.answer(push -> Response.ok());

    hook.count("redrive", "all: true");
    hook.awaitDeath(app.publish("a", "later", "ttl: '1s'"));
    hook.act("resume");

    hook.await(id, "delivered");
  }

  @Test
  void whatWasBegunInTimeDoesNotExpire() {
    var gate = new Gate();
    receiver.answer(gate);
    Subscriber hook =
        app.subscribe("hook", Caller.target(receiver, "timeout: '2m'"), "concurrency: 1");
    Subscriber work = app.subscribe("work");
    Subscriber witness = app.subscribe("witness");
    String id = app.publish("a", "x", "ttl: '10s'");
    Pulled pulled = work.takeOne();
    receiver.await(1);

    witness.awaitDeath(id);
    String later = app.publish("a", "later", "ttl: '1ms'");
    work.awaitDeath(later);
    hook.awaitDeath(later);

    assertThat(work.state(id)).isEqualTo("pending");
    assertThat(hook.state(id)).isEqualTo("pending");
    gate.open();
    work.settle("ack", pulled);
    hook.await(id, "delivered");
  }

  @Test
  void pastMaxBacklogTheOldestWaitingDeliveriesOverflow() {
    Subscriber work = app.subscribe("work", "maxBacklog: 3");
    List<String> ids = new ArrayList<>(app.publishMany(5, "a"));
    ids.add(app.publish("a", "x"));

    work.awaitField("/stats/dead", 3);

    assertThat(work.listed("dead")).isEqualTo(ids.subList(0, 3));
    assertThat(work.awaitDeath(ids.get(0))).isEqualTo("overflow");
    assertThat(work.pull()).extracting(Pulled::id).isEqualTo(ids.subList(3, 6));
  }

  @Test
  void whatIsInFlightDoesNotOverflow() {
    var gate = new Gate();
    receiver.answer(gate);
    Subscriber hook = app.subscribe("hook", receiver, "maxBacklog: 2, concurrency: 1");
    Subscriber work = app.subscribe("work", "maxBacklog: 2");
    String begun = app.publish("a", "begun");
    work.takeOne();
    receiver.await(1);

    String oldestWaiting = app.publishMany(4, "a").get(0);

    for (Subscriber each : List.of(hook, work)) {
      assertThat(each.awaitDeath(oldestWaiting)).isEqualTo("overflow");
      assertThat(each.state(begun)).isEqualTo("pending");
    }
    gate.open();
    hook.awaitField("/stats/pending", 0);
    assertThat(receiver.ids()).doesNotContain(oldestWaiting);
  }

  @Test
  void aDeadLetterIsAlsoPublishedToTheDeadLetterTopicAsANewMessage() {
    Subscriber work = app.subscribe("work", "topics: ['order.#'], deadLetterTopic: 'dead.orders'");
    app.subscribe("morgue", receiver, "topics: ['dead.#']");
    String id = app.publish("order.add", "the body", "tenant: 'acme', headers: {region: 'north'}");

    work.settle("reject", work.takeOne());

    Request copy = receiver.await(1).get(0);
    assertThat(copy.id()).isNotEqualTo(id);
    assertThat(copy.text()).isEqualTo("the body");
    assertThat(copy.headers())
        .containsEntry("Squirrel-Topic", List.of("dead.orders"))
        .containsEntry("Squirrel-Tenant", List.of("acme"))
        .containsEntry("Squirrel-Header-region", List.of("north"))
        .containsEntry("Squirrel-Header-dead-reason", List.of("rejected"))
        .containsEntry("Squirrel-Header-dead-subscription", List.of("work"))
        .containsEntry("Squirrel-Header-dead-topic", List.of("order.add"))
        .containsEntry("Squirrel-Header-dead-id", List.of(id));
    assertThat(work.state(id)).isEqualTo("dead");
  }

  @Test
  void everyCauseOfDeathIsForwardedAndTheCopyHasNoTtl() {
    String forward = "deadLetterTopic: 'dead'";
    Subscriber morgue = app.subscribe("morgue", "topics: ['dead']");
    app.subscribe("expiring", "topics: ['a']", forward);
    app.subscribe("full", "topics: ['b'], maxBacklog: 1", forward);
    receiver.answer(push -> Response.status(500));
    app.subscribe("failing", receiver, "topics: ['c']", NO_RETRY, forward);

    app.publish("a", "x", "ttl: '1ms'");
    app.publishMany(2, "b");
    app.publish("c", "x");

    assertThat(morgue.take(3))
        .extracting(copy -> copy.message().at("/headers/dead-reason").asText())
        .containsExactlyInAnyOrder("expired", "overflow", "exhausted");
  }

  @Test
  void aCopyIsNotForwardedASecondTime() {
    Subscriber loop = app.subscribe("loop", "deadLetterTopic: 'dead'");
    app.publish("a", "x");
    loop.settle("reject", loop.takeOne());
    loop.settle("reject", loop.takeOne());

    assertThat(loop.pull("wait: '1s'")).isEmpty();
    assertThat(app.list("/v1/messages", "topic")).containsExactly("dead", "a");
  }

  @Test
  void deadLettersAreGroupedByTheirErrorAndAGroupCanBeSelected() {
    Subscriber work = app.subscribe("work");
    app.publishMany(3, "a");
    List<Pulled> pulled = work.take(3);
    work.answer("reject", pulled.subList(0, 1), "error: 'rare'");
    work.answer("reject", pulled.subList(1, 3), "error: 'common'");

    JsonNode groups = app.get(work.path() + "/dead-groups").ok().get("items");

    assertThat(column(groups, "error")).containsExactly("common", "rare");
    assertThat(column(groups, "count")).containsExactly("2", "1");
    assertThat(work.count("redrive", "error: 'common'")).isEqualTo(2);
    assertThat(work.listed("dead")).containsExactly(pulled.get(0).id());
  }
}
