package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Source;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Squirrel's own events, on any store. */
public abstract class AlertContract extends RiggedContract {
  private static final TargetSettings PUSH = TargetSettings.http("https://receiver.example/hook");
  private static final Outcome DOWN = new Outcome.Failed(Outcome.Kind.DOWN, "HTTP 503");
  private static final Outcome GONE = new Outcome.Gone("HTTP 410");

  @Test
  void theFirstDeadLetterIsReportedAtOnceAndTheNextAreSummedForAMinuteEvenOverARestart() {
    subscribe("watch", "_squirrel.#");
    subscribe("work", "t");
    subscribe("other", "u");

    kill(squirrel, "work", "t", "a \"bad\"\n\\ 订单");
    Message first = events().get(0);
    assertThat(first.topic()).isEqualTo("_squirrel.dead");
    assertThat(first.body().contentType()).isEqualTo(Body.JSON);
    assertThat(first.body().asText())
        .isEqualTo(
            """
            {"app":"default","subscription":"work","count":1,"error":"a \\"bad\\"\\u000a\\\\ 订单",\
            "at":"2027-01-01T00:00:00Z","text":"The subscription work in the app default has 1 new \
            dead letter: \\"a \\"bad\\"\\\\u000a\\\\ 订单\\"."}""");

    kill(squirrel, "work", "t", "second");
    rig.move(ofSeconds(59));
    kill(squirrel, "work", "t", "third");
    kill(squirrel, "other", "u", "elsewhere");
    assertThat(news()).containsExactly("dead other 1");

    rig.restart();
    squirrel = rig.engine().admin(App.DEFAULT);
    rig.move(ofSeconds(1));
    awaitNews("dead work 2");
    kill(squirrel, "work", "t", "fourth");
    assertThat(news()).isEmpty();
  }

  @Test
  void aBackOffIsReportedOnceAndTheLastEventOfAFlappingReceiverTellsItsPresentState() {
    subscribe("watch", "_squirrel.#");
    subscribe("hook", "t", AlertContract::asPush);

    goDown();
    squirrel.subscriptions().retryNow("hook", Selection.everything());
    rig.nextPush().answer(DOWN);
    rig.move(ofSeconds(5));
    comeUp();
    assertThat(news()).containsExactly("down hook 1", "up hook 1");

    goDown();
    comeUp();
    goDown();
    rig.move(ofSeconds(55));
    eventually(
        () -> {
          List<AlertRow> held = rig.store().read(tables -> tables.alerts().held(10));
          assertThat(held).hasSize(2).allMatch(row -> row.quietUntil() > rig.store().now());
        });
    assertThat(news()).isEmpty();
    rig.move(ofSeconds(5));
    awaitNews("up hook 1", "down hook 2");
  }

  @Test
  void fallingBehindIsReportedOnceUntilTheSubscriptionHasCaughtUp() {
    subscribe("watch", "_squirrel.behind");
    subscribe("usual", "t");
    subscribe("urgent", "t", settings -> settings.alertAfter(ofMinutes(2)));
    squirrel.publish("t", "x");
    squirrel.publish("t", "y");

    rig.move(ofMinutes(2));
    awaitNews("behind urgent 2");
    rig.move(ofMinutes(13));
    awaitNews("behind usual 2");

    take(squirrel, "urgent");
    rig.move(ofMinutes(1));
    eventually(
        () -> {
          List<Long> behind = rig.store().read(tables -> tables.alerts().behind(AppRow.DEFAULT_ID));
          assertThat(behind).hasSize(1);
        });
    squirrel.publish("t", "z");
    rig.move(ofMinutes(2));
    awaitNews("behind urgent 1");
  }

  @Test
  void onlyAPauseOrADiscardBySquirrelItselfIsReported() {
    subscribe("watch", settings -> settings, "_squirrel.paused", "_squirrel.discarded");
    client("acme", List.of("#"));
    subscribe("partner", "u", settings -> settings.owner("acme"));
    subscribe("hook", "t", AlertContract::asPush);
    squirrel.subscriptions().pause("hook");
    squirrel.subscriptions().resume("hook");
    squirrel.publish("u", "x");
    squirrel.subscriptions().discard("partner", DeliveryState.PENDING, Selection.everything());
    assertThat(news()).isEmpty();

    squirrel.publish("t", "x");
    rig.nextPush().answer(GONE);
    awaitNews("paused hook 1");

    kill(squirrel, "partner", "u", "no");
    squirrel.keys().delete("acme");
    assertThat(news()).containsExactly("paused partner 1");
    rig.move(ofDays(15));
    awaitNews("discarded partner 1");
  }

  @Test
  void anEventsOwnDeliveryCausesNoEventButAnotherDeliveryOfTheSameSubscriptionDoes() {
    subscribe("watch", "_squirrel.#");
    subscribe("work", "t");
    subscribe("copies", "graves");
    subscribe("mixed", settings -> settings.deadLetterTopic("graves"), "_squirrel.dead", "u");
    subscribe("idle", settings -> settings, "_squirrel.dead", "v");
    subscribe("hook", "_squirrel.dead", AlertContract::asPush);
    kill(squirrel, "work", "t", "no");

    reject(squirrel, "mixed", "no");
    rig.nextPush().answer(new Outcome.Unavailable("away"));
    awaitHealth(Subscription.Health.BACKING_OFF);
    rig.nextPush().answer(GONE);
    eventually(() -> assertThat(squirrel.subscriptions().get("hook").paused()).isTrue());
    awaitHealth(Subscription.Health.OK);
    assertThat(news()).containsExactly("dead work 1");
    assertThat(take(squirrel, "copies")).isEmpty();

    squirrel.publish("t", "x");
    rig.move(ofMinutes(15));
    awaitNews("behind work 1");

    kill(squirrel, "mixed", "u", "no");
    assertThat(news()).containsExactly("dead mixed 1");
    take(squirrel, "copies");
    take(squirrel, "mixed");
    squirrel.publish("v", "x");
    rig.move(ofMinutes(15));
    awaitNews("behind idle 3");
  }

  @Test
  void aClientKeyGetsAndReplaysOnlyTheEventsAboutItsOwnSubscriptions() {
    Squirrel acme = client("acme", List.of("#", "_squirrel.#"));
    subscribe("watch", "_squirrel.dead");
    subscribe("acme-watch", "_squirrel.dead", settings -> settings.owner("acme"));
    subscribe("acme-work", "a", settings -> settings.owner("acme"));
    subscribe("work", "t");
    kill(squirrel, "work", "t", "no");
    kill(squirrel, "acme-work", "a", "no");

    List<Message> all = events();
    assertThat(all).map(AlertContract::brief).containsExactly("dead work 1", "dead acme-work 1");
    assertThat(take(acme, "acme-watch")).map(Message::id).containsExactly(all.get(1).id());
    assertThatThrownBy(() -> acme.messages().trace(all.get(0).id()))
        .isInstanceOf(SquirrelException.NotFound.class);
    assertThat(acme.subscriptions().replay("acme-watch", Selection.everything(), true)).isOne();
    assertThat(take(acme, "acme-watch")).map(Message::id).containsExactly(all.get(1).id());

    SubscriptionSettings watch =
        SubscriptionSettings.builder(TargetSettings.pull(), "_squirrel.dead").build();
    assertThatThrownBy(() -> client("beta", List.of("#")).subscriptions().put("b", watch))
        .isInstanceOf(SquirrelException.Forbidden.class);
  }

  @Test
  void nobodyElseMayPublishAnEvent() {
    subscribe("watch", "_squirrel.#");
    Envelope forged = Envelope.builder("_squirrel.dead", Body.text("x")).build();

    assertThat(
            Stream.<ThrowingCallable>of(
                () -> squirrel.publish("_squirrel", "x"),
                () -> squirrel.publish("_squirrel.dead", "x", later -> later.delay(ofDays(1))),
                () -> squirrel.subscriptions().test("watch", forged),
                () ->
                    squirrel
                        .sources()
                        .put("in", new Source.Amqp("x", List.of("#"), "_squirrel.up")),
                () -> subscribe("s", "t", settings -> settings.deadLetterTopic("_squirrel.dead"))))
        .allSatisfy(
            call ->
                assertThatThrownBy(call)
                    .isInstanceOf(SquirrelException.Invalid.class)
                    .hasMessageContaining("kept for Squirrel's own events"));
    assertThat(squirrel.publish("_squirrels.dead", "x").subscriptions()).isZero();
  }

  @Test
  void withoutASubscriptionToEventsNothingIsReadOrStoredForThem() {
    subscribe("everything", settings -> settings, "#", "*.dead", "#._squirrel.#");
    Queue<String> calls = new ConcurrentLinkedQueue<>();
    UnaryOperator<Tables> watched =
        tables ->
            WatchedTables.of(
                tables,
                (call, result) -> {
                  calls.add(call);
                  return result;
                });
    rig.reading = watched;
    rig.writing = (store, work) -> store.write(tables -> work.apply(watched.apply(tables)));

    kill(squirrel, "everything", "t", "no");
    squirrel.publish("t", "waits");
    rig.move(ofMinutes(20));
    rig.awaitSweep();

    assertThat(calls).isNotEmpty().noneMatch(call -> call.startsWith("alerts."));
    assertThat(squirrel.messages().list(MessageQuery.ALL, Paging.FIRST).items()).hasSize(2);
  }

  void subscribe(String name, String pattern) {
    subscribe(name, settings -> settings, pattern);
  }

  /** Publishes a message, and has the subscription reject it. */
  static void kill(Squirrel node, String subscription, String topic, String error) {
    node.publish(topic, "private");
    reject(node, subscription, error);
  }

  /** The events since the last call, each as its kind, its subscription and its count. */
  List<String> news() {
    return events().stream().map(AlertContract::brief).toList();
  }

  void awaitNews(String... expected) {
    List<String> seen = new ArrayList<>();
    eventually(
        () -> {
          seen.addAll(news());
          assertThat(seen).hasSizeGreaterThanOrEqualTo(expected.length);
        });
    assertThat(seen).containsExactly(expected);
  }

  private void subscribe(
      String name, String pattern, UnaryOperator<SubscriptionSettings.Builder> more) {
    subscribe(name, more, pattern);
  }

  private void subscribe(
      String name, UnaryOperator<SubscriptionSettings.Builder> more, String... patterns) {
    squirrel
        .subscriptions()
        .put(
            name,
            more.apply(SubscriptionSettings.builder(TargetSettings.pull(), patterns)).build());
  }

  private static SubscriptionSettings.Builder asPush(SubscriptionSettings.Builder settings) {
    return settings.target(PUSH).retry(new RetryPolicy(null, ofMinutes(10), null, null));
  }

  private Squirrel client(String name, List<String> subscribe) {
    Key.Settings settings = Key.Settings.client(List.of(), subscribe);
    String token = requireNonNull(squirrel.keys().put(name, settings).token());
    return Futures.await(rig.engine().authenticate(token, null));
  }

  private void goDown() {
    int failures = 20;
    IntStream.range(0, failures).forEach(n -> squirrel.publish("t", "x"));
    IntStream.range(0, failures).forEach(n -> rig.nextPush().answer(DOWN));
    awaitHealth(Subscription.Health.BACKING_OFF);
  }

  private void comeUp() {
    squirrel.subscriptions().retryNow("hook", Selection.everything());
    eventually(
        () -> {
          Stream.generate(rig.pushes::poll).takeWhile(Objects::nonNull).forEach(Rig.Push::succeed);
          assertThat(squirrel.subscriptions().get("hook").stats().pending()).isZero();
        });
    awaitHealth(Subscription.Health.OK);
  }

  private void awaitHealth(Subscription.Health health) {
    eventually(() -> assertThat(squirrel.subscriptions().get("hook").health()).isEqualTo(health));
  }

  private List<Message> events() {
    return take(squirrel, "watch");
  }

  private static String brief(Message event) {
    return event.topic().substring("_squirrel.".length())
        + event
            .body()
            .asText()
            .replaceAll(".*\"subscription\":\"(.+?)\",\"count\":(\\d+).*", " $1 $2");
  }

  private static void reject(Squirrel node, String subscription, String error) {
    Futures.await(node.inlet(subscription).reject(receipts(pull(node, subscription)), error));
  }

  private static List<Message> take(Squirrel node, String subscription) {
    List<Delivery> deliveries = pull(node, subscription);
    if (!deliveries.isEmpty()) {
      Futures.await(node.inlet(subscription).ack(receipts(deliveries)));
    }
    return deliveries.stream().map(Delivery::message).toList();
  }

  private static List<Delivery> pull(Squirrel node, String subscription) {
    return Futures.await(
        node.inlet(subscription).pull(new Inlet.Request(100, Duration.ZERO, ofMinutes(1))));
  }

  private static List<String> receipts(List<Delivery> deliveries) {
    return deliveries.stream().map(Delivery::receipt).toList();
  }
}
