package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.instant;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PullTest extends Scenario {
  @Test
  void aPulledMessageCarriesAllThatIsKnownOfIt() {
    Subscriber work = app.subscribe("work");
    String id = app.publish("a.b", "héllo", "tenant: 't', orderKey: 'o', headers: {Region: 'n'}");

    Pulled pulled = work.takeOne();

    assertThat(pulled.attempt()).isEqualTo(1);
    ObjectNode expected =
        Caller.object(
            "topic: 'a.b', contentType: 'text/plain; charset=utf-8', body: 'héllo'",
            "publishedBy: 'admin', tenant: 't', orderKey: 'o', headers: {Region: 'n'}");
    expected.put("id", id).set("publishedAt", app.trace(id).get("publishedAt"));
    assertThat(pulled.message().properties()).containsAll(expected.properties());
  }

  @Test
  void byDefaultAPullTakesTheOldestOneAndDoesNotWait() {
    Subscriber work = app.subscribe("work");
    assertThat(work.act("pull").get("deliveries")).isEmpty();
    List<String> ids = app.publishMany(3, "a");

    assertThat(Pulled.from(work.tryTo("pull"))).extracting(Pulled::id).containsExactly(ids.get(0));
  }

  @Test
  void aLongPollEndsEmptyAfterItsWait() {
    Subscriber work = app.subscribe("work");
    long began = System.nanoTime();

    assertThat(work.pull("wait: '500ms'")).isEmpty();
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(490));
  }

  @Test
  void longPollsAreWokenByAPublishADueMessageARetryAndARelease() {
    Subscriber work = app.subscribe("work", "retry: {initialDelay: '300ms'}");
    var poll = work.poll();
    app.publish("a", "now");
    Pulled first = poll.join().get(0);

    poll = work.poll();
    work.settle("nack", first);
    Pulled second = poll.join().get(0);

    poll = work.poll();
    work.settle("release", second);
    assertThat(poll.join()).extracting(Pulled::body).containsExactly("now");

    poll = work.poll();
    app.publish("a", "later", "delay: '300ms'");
    assertThat(poll.join()).extracting(Pulled::body).containsExactly("later");
  }

  @Test
  void oneBatchWakesAsManyLongPollsAsItCanServe() {
    Subscriber work = app.subscribe("work");
    var polls = IntStream.range(0, 10).mapToObj(n -> work.poll()).toList();
    work.awaitOpenPulls(10);

    List<String> ids = app.publishMany(10, "a");

    assertThat(polls.stream().flatMap(poll -> poll.join().stream()).map(Pulled::id))
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void aLongPollWhoseCallerHasLeftTakesNothing() {
    Subscriber work = app.subscribe("work");
    try (TcpProxy proxy = TcpProxy.to(node.port())) {
      var abandoned = work.as(new Caller(app.api().at(proxy.url()))).poll();
      work.awaitOpenPulls(1);
      proxy.down();
      assertThat(abandoned).failsWithin(Wait.PATIENCE);
    }
    work.awaitOpenPulls(0);

    app.publish("a", "x");

    assertThat(work.takeOne().attempt()).isEqualTo(1);
  }

  @Test
  void workersShareTheMessagesAndEachGetsOnlyWhatItAsksFor() {
    Subscriber work = app.subscribe("work");
    List<String> ids = app.publishMany(300, "a");

    List<List<Pulled>> shares = Race.of(6, n -> work.take(n == 0 ? 250 : 10));

    assertThat(shares).extracting(List::size).containsExactly(250, 10, 10, 10, 10, 10);
    assertThat(shares.stream().flatMap(List::stream).map(Pulled::id))
        .containsExactlyInAnyOrderElementsOf(ids);
    shares.forEach(share -> assertThat(work.answer("ack", share)).isEmpty());
    work.awaitField("/stats/delivered", 300);
  }

  @Test
  void aPullHoldsAtMost16MibOfBodies() {
    Subscriber work = app.subscribe("work");
    for (int n = 0; n < 17; n++) {
      app.publish("a", "x".repeat(1 << 20));
    }

    int first = work.pull().size();

    assertThat(first).isBetween(1, 16);
    assertThat(work.take(17 - first)).extracting(Pulled::attempt).containsOnly(1);
  }

  @Test
  void aLeaseThatRunsOutIsAFailedAttemptRetriedByPolicy() {
    Subscriber work = app.subscribe("work", SLOW_RETRY);
    String id = app.publish("a", "x");
    Instant before = Instant.now();
    work.takeOne("lease: '200ms'");

    JsonNode delivery = work.awaitAttempts(id, 1);

    assertThat(delivery.at("/attempts/0/outcome").asText()).isEqualTo("failure");
    assertThat(instant(delivery.get("nextAttemptAt"))).isAfter(before.plusSeconds(3600));
    assertThat(work.pull()).isEmpty();
    work.count("retry-now", "all: true");
    assertThat(work.takeOne().attempt()).isEqualTo(2);
  }

  @Test
  void theLastLeaseRunningOutMakesADeadLetterThoughNobodyPullsAgain() {
    Subscriber work = app.subscribe("work", NO_RETRY);
    String id = app.publish("a", "x");
    work.takeOne("lease: '200ms'");

    assertThat(work.awaitDeath(id)).isEqualTo("exhausted");
  }

  @Test
  void aPausedSubscriptionHandsNothingOutUntilItIsResumed() {
    Subscriber work = app.subscribe("work");
    work.act("pause");
    String id = app.publish("a", "x");
    assertThat(work.pull("wait: '300ms'")).isEmpty();
    var poll = work.poll();

    work.act("resume");

    assertThat(poll.join()).extracting(Pulled::id).containsExactly(id);
  }

  @Test
  void pullsPastTheirBoundsAndPullsOfAPushSubscriptionAreRefused() {
    Subscriber work = app.subscribe("work");
    for (String bad : List.of("max: 0", "max: 1001", "wait: '61s'", "lease: '13h'")) {
      work.tryTo("pull", bad).expect(400);
    }
    app.subscribe("hook", receiver).tryTo("pull").expect(409);
  }

  @Test
  void anIdleSubscriptionIsDeletedWithItsBacklogButALongPollIsNotIdleness() {
    Subscriber idle = app.subscribe("idle", "topics: ['a']");
    Subscriber polled = app.subscribe("polled", "topics: ['b']");
    app.publish("a", "x");
    var poll = polled.poll();
    polled.awaitOpenPulls(1);
    polled.patch("expiresAfterIdle: '5s'");
    idle.patch("expiresAfterIdle: '7s'");

    Wait.until(() -> app.get(idle.path()), reply -> reply.status() == 404);
    Wait.until(node::log, log -> log.contains("deleted the idle subscription \"idle\""));

    String id = app.publish("b", "x");
    assertThat(poll.join()).extracting(Pulled::id).containsExactly(id);
  }
}
