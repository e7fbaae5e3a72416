package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Subscriber.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SelectionTest extends Scenario {
  private static final String DRY = "dryRun: true";
  private static final String PENDING = "state: 'pending'";

  private String publishedAt(String id) {
    return "'" + app.trace(id).get("publishedAt").asText() + "'";
  }

  private String publishAlone(String topic) {
    Wait.untilPast(Instant.now());
    return app.publish(topic, "x");
  }

  @Test
  void anActionWithoutASelectionIsRefusedAndAnEmptyListSelectsNothing() {
    Subscriber work = app.subscribe("work");
    app.publish("a", "x");

    for (String action : List.of("redrive", "retry-now", "replay")) {
      work.tryTo(action).expect(400);
      work.tryTo(action, "all: false").expect(400);
    }
    work.tryTo("discard", PENDING).expect(400);
    work.tryTo("discard", "all: true").expect(400);
    work.tryTo("discard", "all: true, state: 'delivered'").expect(400);
    assertThat(work.count("discard", PENDING, "ids: []")).isZero();
    assertThat(work.count("discard", PENDING, ids("1"))).isZero();
    work.tryTo("discard", PENDING, ids("99999999999999999999")).expect(400);
    assertThat(work.listed("pending")).hasSize(1);
  }

  @Test
  void fromIsInclusiveToIsExclusiveAndAllConditionsMustHold() {
    Subscriber work = app.subscribe("work");
    String first = publishAlone("order.add");
    String second = publishAlone("order.del");
    String third = publishAlone("user.add");
    String from = "from: " + publishedAt(second);

    assertThat(work.count("discard", PENDING, DRY, from)).isEqualTo(2);
    assertThat(work.count("discard", PENDING, DRY, "to: " + publishedAt(second))).isEqualTo(1);
    assertThat(work.count("discard", PENDING, DRY, "topic: '*.add'")).isEqualTo(2);
    assertThat(work.count("discard", PENDING, DRY, ids(first, first))).isEqualTo(1);
    assertThat(work.count("discard", PENDING, from, "topic: 'order.#'")).isEqualTo(1);

    assertThat(work.state(second)).isEqualTo("discarded");
    assertThat(work.pull()).extracting(Pulled::id).containsExactly(first, third);
  }

  @Test
  void eachActionTouchesOnlyItsOwnStateAndSubscription() {
    Subscriber work = app.subscribe("work");
    Subscriber other = app.subscribe("other");
    List<String> ids = app.publishMany(4, "a");
    work.settle("ack", work.takeOne());
    work.answer("reject", work.take(2));

    assertThat(work.count("redrive", "all: true", DRY)).isEqualTo(2);
    assertThat(work.count("redrive", ids(ids.get(0), ids.get(1), ids.get(3)))).isEqualTo(1);
    assertThat(work.count("discard", "all: true, state: 'dead'")).isEqualTo(1);

    assertThat(ids)
        .map(work::state)
        .containsExactly("delivered", "pending", "discarded", "pending");
    assertThat(other.listed("pending")).isEqualTo(ids);
  }

  @Test
  void aDiscardedPushThatWaitedForASlotIsNeverSent() {
    var gate = new Gate();
    receiver.answer(gate);
    Subscriber hook = app.subscribe("hook", receiver, "concurrency: 1");
    app.publish("kept", "begun");
    receiver.await(1);
    app.publishMany(5, "bad");

    assertThat(hook.count("discard", PENDING, "topic: 'bad'")).isEqualTo(5);
    gate.open();

    hook.await(app.publish("kept", "last"), "delivered");
    assertThat(receiver.bodies()).containsExactly("begun", "last");
  }

  @Test
  void replayDeliversWhatMatchesNowAndWasNeverRoutedHere() {
    String unrouted = app.publish("order.add", "x");
    app.subscribe("older");
    String routedElsewhere = app.publish("order.del", "x");
    app.publish("user.add", "x");
    app.publish("order.add", "x", "delay: '1h'");
    Subscriber orders = app.subscribe("orders", "topics: ['order.#']");
    String own = app.publish("order.add", "x");

    assertThat(orders.count("replay", "all: true", DRY)).isEqualTo(2);
    assertThat(orders.count("replay", "all: true")).isEqualTo(2);
    assertThat(orders.count("replay", "all: true, again: true")).isZero();

    assertThat(orders.pull())
        .extracting(Pulled::id)
        .containsExactlyInAnyOrder(own, unrouted, routedElsewhere);
    assertThat(app.state(unrouted)).isEqualTo("routed");
  }

  @Test
  void replayAgainRepeatsTheDeliveredAndTheDiscardedButNotTheDead() {
    Subscriber work = app.subscribe("work");
    List<String> ids = app.publishMany(3, "a");
    work.settle("ack", work.takeOne());
    work.settle("reject", work.takeOne());
    work.count("discard", "all: true", PENDING);

    assertThat(work.count("replay", "all: true")).isZero();
    assertThat(work.count("replay", "all: true, again: true")).isEqualTo(2);

    List<Pulled> again = work.pull();
    assertThat(again).extracting(Pulled::id).containsExactly(ids.get(0), ids.get(2));
    assertThat(again).extracting(Pulled::attempt).containsOnly(1);
    work.answer("ack", again);
    assertThat(app.trace(ids.get(0)).get("deliveries")).hasSize(1);
    assertThat(work.delivery(ids.get(0)).get("attempts")).hasSize(2);
  }

  @Test
  void replayObeysTheFilterAndOutlivesAnOldTtl() {
    String acme = app.publish("a", "x", "tenant: 'acme', ttl: '1ms', headers: {region: 'north'}");
    app.publish("a", "x", "tenant: 'acme'");
    app.publish("a", "x", "tenant: 'other', headers: {region: 'north'}");
    Subscriber work = app.subscribe("work", "filter: {tenant: 'acme', headers: {region: 'north'}}");

    assertThat(work.count("replay", "all: true")).isEqualTo(1);
    assertThat(work.pull()).extracting(Pulled::id).containsExactly(acme);
  }

  @Test
  void racingReplaysDeliverOnce() {
    app.publishMany(200, "a");
    Subscriber work = app.subscribe("work");

    List<Integer> counts = Race.of(4, n -> work.count("replay", "all: true"));

    assertThat(counts.stream().mapToInt(n -> n).sum()).isEqualTo(200);
    assertThat(work.pull()).hasSize(200);
  }

  @Test
  void aLargeSelectionEndsAndCountsEachOnceThoughItsDeliveriesDieAgain() {
    for (int batch = 0; batch < 3; batch++) {
      app.publishMany(900, "a");
    }
    receiver.answer(push -> Response.status(500));
    Subscriber hook = app.subscribe("hook", receiver, NO_RETRY);

    assertThat(hook.count("replay", "all: true")).isEqualTo(2700);
    hook.awaitField("/stats/dead", 2700);
    assertThat(hook.count("redrive", "all: true")).isEqualTo(2700);
    receiver.await(5400);
    Wait.until(() -> hook.count("redrive", "all: true", DRY), dead -> dead == 2700);
    assertThat(hook.count("discard", "all: true, state: 'dead'")).isEqualTo(2700);

    assertThat(hook.awaitField("/stats/dead", 0).at("/stats/pending").asInt()).isZero();
    assertThat(receiver.requests()).hasSize(5400);
  }
}
