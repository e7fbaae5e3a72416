package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api.Reply;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest extends Scenario {
  /** So slow that no test lives to see the allowance refill. */
  private static final String TRICKLE = "ratePerSecond: 0.001";

  @Test
  void pastItsKeysRateAPublishIsRefusedAndOtherKeysAreNot() {
    Caller limited = app.newKey("limited", "publish: ['#']", TRICKLE);
    limited.publish("a", "x");

    Reply refusal = limited.tryPublish("a", "x").expect(429);

    assertThat(Integer.parseInt(refusal.header("Retry-After"))).isPositive();
    app.newKey("free", "publish: ['#']").publishMany(5, "a");
    assertThat(app.messages("")).hasSize(6);
  }

  @Test
  void theAppsRateHoldsForAllItsKeysAndForNoOtherApp() {
    app.put(app.appPath(), TRICKLE).expect(200);
    app.newKey("one", "publish: ['#']").publish("a", "x");

    app.newKey("two", "role: 'owner'").tryPublish("a", "x").expect(429);
    new Caller(node.newApp()).publishMany(5, "a");
    app.put(app.appPath()).expect(200);
    app.publishMany(5, "a");
  }

  @Test
  void aKeyThatIsRefusedDoesNotSpendItsAppsAllowance() {
    Caller noisy = app.newKey("noisy", "publish: ['#']", TRICKLE);
    noisy.publish("a", "x");
    app.put(app.appPath(), TRICKLE).expect(200);

    noisy.tryPublishMany(100, "a").expect(429);

    app.publish("a", "x");
  }

  @Test
  void aLargerBatchPassesOnAFullAllowanceAndIsPaidOffAfterwards() {
    Caller partner = app.newKey("partner", "publish: ['#'], ratePerSecond: 2");
    partner.publishMany(1000, "a");

    Reply refusal = partner.tryPublish("a", "x").expect(429);

    assertThat(Integer.parseInt(refusal.header("Retry-After"))).isBetween(300, 501);
  }

  @Test
  void whatPassesIsTheBurstAndThenTheRate() {
    Caller partner = app.newKey("partner", "publish: ['#'], ratePerSecond: 10");
    long began = System.nanoTime();
    for (int n = 0; n < 10; n++) {
      partner.publish("a", "within the burst");
    }
    for (int n = 0; n < 15; n++) {
      Wait.until(() -> partner.tryPublish("a", "x"), reply -> reply.status() == 202);
    }

    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(1400));
  }

  @Test
  void maxPendingCountsScheduledMessagesAndPendingDeliveries() {
    app.put(app.appPath(), "maxPending: 3").expect(200);
    Subscriber work = app.subscribe("work");
    String scheduled = app.publish("a", "x", "delay: '1h'");
    app.publishMany(2, "a");
    assertThat(app.tryPublish("a", "x").expect(429).header("Retry-After")).isNotEmpty();

    work.settle("reject", work.takeOne());
    app.publish("a", "x");
    app.tryPublish("a", "x", "delay: '1h'").expect(429);
    app.post("/v1/messages/" + scheduled + "/cancel").expect(200);
    app.publish("a", "x");
    app.delete(work.path() + "?force=true").expect(204);

    app.publishMany(2, "a", "delay: '1h'");
  }

  @Test
  void aClientsBacklogDoesNotCountAgainstMaxPending() {
    app.put(app.appPath(), "maxPending: 3").expect(200);
    Subscriber hoard = app.newKey("partner", "subscribe: ['#']").subscribe("hoard");

    for (int n = 0; n < 10; n++) {
      app.publish("a", "x");
    }

    assertThat(hoard.listed("pending")).hasSize(10);
  }

  @Test
  void maxSubscriptionsHoldsAgainstARaceAndSparesEdits() {
    app.put(app.appPath(), "maxSubscriptions: 3").expect(200);

    List<Integer> statuses = Race.of(8, n -> app.trySubscribe("s" + n).status());

    assertThat(statuses).filteredOn(status -> status == 201).hasSize(3);
    assertThat(statuses).filteredOn(status -> status != 201).allMatch(status -> status / 100 == 4);
    app.trySubscribe("s" + statuses.indexOf(201), "ttl: '1h'").expect(200);
  }

  @Test
  void aClientOwnsAtMostAHundredSubscriptions() {
    Caller partner = app.newKey("partner", "subscribe: ['#']");
    IntStream.range(0, 100).forEach(n -> partner.subscribe("s" + n));

    assertThat(partner.trySubscribe("more").status()).isBetween(403, 429);
    app.newKey("other", "subscribe: ['#']").subscribe("more");
  }

  @Test
  void aSubscriptionsRateCapsPushesBegun() {
    app.subscribe("hook", receiver, "ratePerSecond: 10");
    Instant began = Instant.now();
    app.publishMany(30, "a");

    assertThat(receiver.await(30).get(29).at()).isAfter(began.plusMillis(1900));
  }

  @Test
  void aSubscriptionsRateCapsPulls() {
    Subscriber work = app.subscribe("work", "ratePerSecond: 10");
    app.publishMany(30, "a");
    Instant began = Instant.now();

    work.take(30);

    assertThat(Instant.now()).isAfter(began.plusMillis(1900));
  }

  @Test
  void liftingASubscriptionsRateTakesEffectAtOnce() {
    Subscriber hook = app.subscribe("hook", receiver, TRICKLE);
    app.publishMany(10, "a");
    receiver.await(1);

    hook.patch("ratePerSecond: null");

    assertThat(receiver.await(10)).hasSize(10);
  }
}
