package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderKeyTest extends Scenario {
  private static final String KEY = "orderKey: 'k'";

  private static Pulled onlyOne(Subscriber work, String id) {
    Pulled next = work.takeOne();
    assertThat(next.id()).isEqualTo(id);
    assertThat(work.pull()).isEmpty();
    return next;
  }

  @Test
  void oneKeyGoesOneAtATimeWhileOtherKeysAndSubscriptionsDoNotWait() {
    Subscriber work = app.subscribe("work");
    Subscriber other = app.subscribe("other");
    List<String> ids = app.publishMany(3, "a", KEY);
    String otherKey = app.publish("a", "x", "orderKey: 'K'");
    String noKey = app.publish("a", "x");

    List<Pulled> first = work.pull();

    assertThat(first).extracting(Pulled::id).containsExactly(ids.get(0), otherKey, noKey);
    work.settle("ack", first.get(0));
    work.settle("ack", onlyOne(work, ids.get(1)));
    onlyOne(work, ids.get(2));
    assertThat(other.pull()).extracting(Pulled::id).containsExactly(ids.get(0), otherKey, noKey);
  }

  @Test
  void pushesKeepTheirOrderThroughRandomFailuresWhilePublishersRaceThem() {
    Map<String, List<String>> accepted = new ConcurrentHashMap<>();
    Set<String> busy = ConcurrentHashMap.newKeySet();
    var overlaps = new AtomicInteger();
    receiver.answer(
        push -> {
          String key = push.header("Squirrel-Order-Key");
          overlaps.addAndGet(busy.add(key) ? 0 : 1);
          boolean fails = push.attempt() < 3 && ThreadLocalRandom.current().nextInt(4) == 0;
          if (!fails) {
            accepted.computeIfAbsent(key, k -> new CopyOnWriteArrayList<>()).add(push.id());
          }
          Wait.sleep(Duration.ofMillis(1));
          busy.remove(key);
          return Response.status(fails ? 500 : 200);
        });
    Subscriber hook = app.subscribe("hook", receiver, QUICK_RETRY);

    List<List<String>> sent =
        Race.of(
            8,
            key ->
                IntStream.range(0, 30)
                    .mapToObj(n -> app.publish("a", "x", "orderKey: '" + key + "'"))
                    .toList());

    hook.awaitField("/stats/delivered", 240);
    assertThat(overlaps).hasValue(0);
    for (int key = 0; key < 8; key++) {
      assertThat(accepted.get("" + key)).isEqualTo(sent.get(key));
    }
  }

  @Test
  void aKeyIsHeldThroughANackAReleaseAndALapsedLease() {
    Subscriber work = app.subscribe("work", QUICK_RETRY);
    String head = app.publishMany(2, "a", KEY).get(0);

    work.settle("nack", onlyOne(work, head));
    work.settle("release", onlyOne(work, head));
    work.settle("extend", onlyOne(work, head), "lease: '50ms'");

    assertThat(onlyOne(work, head).attempt()).isEqualTo(3);
  }

  @Test
  void aDeadLetterHoldsItsKeyAndGoesFirstWhenRedriven() {
    Subscriber work = app.subscribe("work", NO_RETRY);
    List<String> ids = app.publishMany(2, "a", KEY);

    for (String death : List.of("reject", "nack")) {
      work.settle(death, onlyOne(work, ids.get(0)));
      app.publish("a", "later", KEY);
      assertThat(work.count("retry-now", "all: true")).isZero();
      assertThat(work.pull("wait: '300ms'")).isEmpty();
      work.count("redrive", "all: true");
    }

    work.settle("ack", onlyOne(work, ids.get(0)));
    onlyOne(work, ids.get(1));
  }

  @Test
  void aLoneDeadLetterHoldsItsKeyAgainstLaterMessagesUntilItIsDiscarded() {
    Subscriber work = app.subscribe("work");
    work.settle("reject", onlyOne(work, app.publish("a", "poison", KEY)));
    String next = app.publish("a", "x", KEY);
    assertThat(work.pull()).isEmpty();

    work.count("discard", "all: true, state: 'dead'");

    onlyOne(work, next);
  }

  @Test
  void aLateAckOfADeadLetterFreesItsKey() {
    Subscriber work = app.subscribe("work", NO_RETRY);
    List<String> ids = app.publishMany(2, "a", KEY);
    Pulled slow = work.takeOne("lease: '50ms'");
    work.awaitDeath(ids.get(0));

    work.settle("ack", slow);

    onlyOne(work, ids.get(1));
  }

  @Test
  void withSkipADeadLetterHoldsNothingAndItsRedriveWaitsItsTurn() {
    Subscriber work = app.subscribe("work", "onDead: 'skip'");
    List<String> ids = app.publishMany(2, "a", KEY);
    work.settle("reject", onlyOne(work, ids.get(0)));
    Pulled second = onlyOne(work, ids.get(1));

    work.count("redrive", "all: true");

    assertThat(work.pull()).isEmpty();
    work.settle("ack", second);
    onlyOne(work, ids.get(0));
  }

  @Test
  void switchingToSkipFreesTheKeysThatDeadLettersHold() {
    Subscriber work = app.subscribe("work");
    List<String> ids = app.publishMany(2, "a", KEY);
    work.settle("reject", onlyOne(work, ids.get(0)));

    work.patch("onDead: 'skip'");

    onlyOne(work, ids.get(1));
  }

  @Test
  void discardingAWaitingDeliveryDoesNotLetTheNextPassTheHead() {
    Subscriber work = app.subscribe("work");
    List<String> ids = app.publishMany(5, "a", KEY);
    Pulled head = onlyOne(work, ids.get(0));

    work.count("discard", "state: 'pending'", Subscriber.ids(ids.get(1)));
    assertThat(work.pull()).isEmpty();
    work.settle("ack", head);
    work.count("discard", "state: 'pending'", Subscriber.ids(ids.get(2), ids.get(3)));

    onlyOne(work, ids.get(4));
  }

  @Test
  void expiryAndOverflowFreeTheKey() {
    Subscriber work = app.subscribe("work", "maxBacklog: 2");
    work.awaitDeath(app.publish("a", "brief", KEY, "ttl: '50ms'"));
    List<String> ids = app.publishMany(3, "a", KEY);
    work.awaitDeath(ids.get(0));

    onlyOne(work, ids.get(1));
  }

  @Test
  void aDeliveryExpiresBehindTheHeadWithoutFreeingTheKey() {
    Subscriber work = app.subscribe("work");
    Pulled head = onlyOne(work, app.publish("a", "head", KEY));
    String brief = app.publish("a", "brief", KEY, "ttl: '50ms'");
    String last = app.publish("a", "last", KEY);

    assertThat(work.awaitDeath(brief)).isEqualTo("expired");

    assertThat(work.pull()).isEmpty();
    work.settle("ack", head);
    onlyOne(work, last);
  }

  @Test
  void theOrderIsThatOfRoutingSoADelayedMessageHoldsNothing() {
    Subscriber work = app.subscribe("work");
    String delayed = app.publish("a", "x", KEY, "delay: '1h'");
    List<String> ids = app.publishMany(2, "a", KEY);
    app.post("/v1/messages/" + delayed + "/reschedule", "delay: '1ms'").expect(200);
    app.awaitState(delayed, "routed");

    for (String id : List.of(ids.get(0), ids.get(1), delayed)) {
      work.settle("ack", onlyOne(work, id));
    }
  }

  @Test
  void messagesThatFallDueTogetherAndReplayedOnesKeepTheirOrder() {
    Subscriber hook = app.subscribe("hook", receiver);
    List<String> ids = app.publishMany(30, "a", KEY, "delay: '200ms'");
    hook.awaitField("/stats/delivered", 30);

    hook.count("replay", "all: true, again: true");

    receiver.await(60);
    assertThat(receiver.ids().subList(0, 30)).isEqualTo(ids);
    assertThat(receiver.ids().subList(30, 60)).isEqualTo(ids);
  }
}
