package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What a fixture holds: a message in every state. Each message's idempotency key names its state.
 */
final class SampleData {
  private static final Inlet.Request ALL =
      new Inlet.Request(100, Duration.ZERO, Duration.ofHours(1));
  private static final Key.Settings PARTNER =
      new Key.Settings(
          Key.Role.CLIENT, List.of("order.#"), List.of("order.#"), List.of("acme"), 50.0, false);
  private static final Duration RETRY_DELAY = Duration.ofMinutes(10);

  private SampleData() {}

  /** Fills an empty store through the engine, and returns the secrets that were handed out. */
  static Properties fill(Function<InstantSource, Store> opener) {
    Properties handedOut = new Properties();
    try (Rig rig = new Rig(opener)) {
      rig.engine().admin(App.DEFAULT).apps().put("shop", new App.Settings(1000.0, 1000L, 10));
      Squirrel shop = rig.engine().admin("shop");
      handedOut.put("token", shop.keys().put("partner", PARTNER).token());
      handedOut.put("secret", fillPush(rig, shop));
      handedOut.put("receipt", fillPull(rig, shop));
      fillTheRest(shop);
    }
    return handedOut;
  }

  /** Checks that all is there, and that all that is owed gets delivered. */
  static void verify(Function<InstantSource, Store> opener, Properties handedOut) {
    try (Rig rig = new Rig(opener)) {
      Squirrel shop = rig.engine().admin("shop");
      verifySettings(rig, shop, handedOut);
      verifyStates(shop);
      verifyPull(rig, shop, handedOut.getProperty("receipt"));
      verifyPush(rig, shop);
    }
  }

  private static String fillPush(Rig rig, Squirrel shop) {
    var target = TargetSettings.http("https://receiver.example/hook");
    shop.subscriptions().put("hook", SubscriptionSettings.builder(target, "hook").build());
    publish(shop, "hook", "handed-off", message -> {});
    rig.nextPush().answer(new Outcome.HandedOff());
    Rig.eventually(() -> assertThat(shop.subscriptions().get("hook").stats().pending()).isZero());
    Subscription hook = shop.subscriptions().pause("hook");
    shop.publish(
        "hook",
        Body.of(new byte[] {0, -1, -128, 10}, Body.BINARY),
        message -> message.idempotencyKey("paused").tenant("acme").header("Region", "北"));
    return hook.secret();
  }

  private static String fillPull(Rig rig, Squirrel shop) {
    shop.subscriptions()
        .put(
            "work",
            SubscriptionSettings.builder(TargetSettings.pull(), "order.*")
                .retry(new RetryPolicy(2, RETRY_DELAY, 1.0, RETRY_DELAY))
                .description("订单")
                .build());
    Inlet work = shop.inlet("work");
    order(shop, "delivered", message -> {});
    Futures.await(work.nack(lease(work), Duration.ZERO, "first try"));
    Futures.await(work.ack(lease(work)));
    order(shop, "exhausted", message -> {});
    Futures.await(work.nack(lease(work), Duration.ZERO, "no"));
    Futures.await(work.nack(lease(work), Duration.ZERO, "no"));
    order(shop, "rejected", message -> message.orderKey("k"));
    Futures.await(work.reject(lease(work), "never"));
    order(shop, "blocked", message -> message.orderKey("k"));
    String discarded = order(shop, "discarded", message -> {}).id();
    shop.subscriptions().discard("work", DeliveryState.PENDING, Selection.of(discarded));
    order(shop, "retrying", message -> {});
    Futures.await(work.nack(lease(work), RETRY_DELAY, "later"));
    order(shop, "leased", message -> {});
    String receipt = lease(work).get(0);
    order(shop, "expired", message -> message.ttl(Duration.ofSeconds(1)));
    rig.move(Duration.ofSeconds(2));
    Rig.eventually(() -> assertThat(shop.subscriptions().get("work").stats().dead()).isEqualTo(3));
    order(shop, "ready", message -> {});
    return receipt;
  }

  private static void fillTheRest(Squirrel shop) {
    Duration delay = Duration.ofMinutes(30);
    order(shop, "scheduled", message -> message.delay(delay));
    shop.messages().cancel(order(shop, "cancelled", message -> message.delay(delay)).id());
    publish(shop, "nobody", "unrouted", message -> {});
    shop.subscriptions()
        .put(
            "tiny",
            SubscriptionSettings.builder(TargetSettings.pull(), "tiny").maxBacklog(1L).build());
    publish(shop, "tiny", "overflow", message -> {});
    publish(shop, "tiny", "survivor", message -> {});
    Rig.eventually(() -> assertThat(shop.subscriptions().get("tiny").stats().dead()).isEqualTo(1));
  }

  private static Published order(Squirrel shop, String state, Consumer<Envelope.Builder> options) {
    return publish(shop, "order.add", state, options);
  }

  private static Published publish(
      Squirrel shop, String topic, String state, Consumer<Envelope.Builder> options) {
    return shop.publish(topic, state, options.andThen(message -> message.idempotencyKey(state)));
  }

  private static List<String> lease(Inlet inlet) {
    return Futures.await(inlet.pull(ALL)).stream().map(Delivery::receipt).toList();
  }

  private static void verifySettings(Rig rig, Squirrel shop, Properties handedOut) {
    assertThat(shop.apps().get("shop").settings()).isEqualTo(new App.Settings(1000.0, 1000L, 10));
    Identity partner =
        Futures.await(rig.engine().authenticate(handedOut.getProperty("token"), null)).identity();
    assertThat(partner.permissions()).isEqualTo(PARTNER);
    assertThat(shop.subscriptions().get("hook").secret())
        .isEqualTo(handedOut.getProperty("secret"));
    Subscription work = shop.subscriptions().get("work");
    assertThat(work.settings().description()).isEqualTo("订单");
    assertThat(List.of(work.stats().pending(), work.stats().dead(), work.stats().delivered()))
        .containsExactly(4L, 3L, 1L);
  }

  private static void verifyStates(Squirrel shop) {
    assertThat(shop.messages().list(MessageQuery.ALL, Paging.FIRST).items())
        .extracting(SampleData::summary)
        .containsExactlyInAnyOrder(
            "handed-off: HANDED_OFF after 1",
            "paused: PENDING after 0",
            "delivered: DELIVERED after 2",
            "exhausted: EXHAUSTED after 2",
            "rejected: REJECTED after 1",
            "blocked: PENDING after 0",
            "discarded: DISCARDED after 0",
            "retrying: PENDING after 1",
            "leased: PENDING after 0",
            "expired: EXPIRED after 0",
            "ready: PENDING after 0",
            "scheduled: SCHEDULED",
            "cancelled: CANCELLED",
            "unrouted: UNROUTED",
            "overflow: OVERFLOW after 0",
            "survivor: PENDING after 0");
    assertThat(
            shop.publish("order.add", "ready", message -> message.idempotencyKey("ready"))
                .duplicate())
        .isTrue();
  }

  private static void verifyPull(Rig rig, Squirrel shop, String receipt) {
    assertThat(take(shop)).containsExactly("ready");
    assertThat(Futures.await(shop.inlet("work").ack(List.of(receipt)))).isEmpty();
    rig.move(Duration.ofMinutes(40));
    Rig.eventually(() -> assertThat(shop.overview().scheduled()).isZero());
    assertThat(take(shop)).containsExactly("retrying", "scheduled");
    assertThat(shop.subscriptions().redrive("work", Selection.everything())).isEqualTo(3);
    assertThat(take(shop)).containsExactly("exhausted", "rejected", "expired");
    assertThat(take(shop)).containsExactly("blocked");
    assertThat(shop.subscriptions().get("work").stats().pending()).isZero();
  }

  private static void verifyPush(Rig rig, Squirrel shop) {
    shop.subscriptions().resume("hook");
    Message pushed = rig.nextPush().delivery().message();
    assertThat(pushed.body()).isEqualTo(Body.of(new byte[] {0, -1, -128, 10}, Body.BINARY));
    assertThat(pushed.headers()).isEqualTo(Map.of("Region", "北"));
    assertThat(pushed.tenant()).isEqualTo("acme");
  }

  private static List<String> take(Squirrel shop) {
    List<Delivery> deliveries = Futures.await(shop.inlet("work").pull(ALL));
    assertThat(
            Futures.await(
                shop.inlet("work").ack(deliveries.stream().map(Delivery::receipt).toList())))
        .isEmpty();
    return deliveries.stream().map(delivery -> delivery.message().body().asText()).toList();
  }

  private static String summary(Trace trace) {
    return trace.idempotencyKey()
        + ": "
        + trace.deliveries().stream()
            .findFirst()
            .map(
                leg ->
                    (leg.deadReason() == null ? leg.state().name() : leg.deadReason().name())
                        + " after "
                        + leg.attempts().size())
            .orElse(trace.state().name());
  }
}
