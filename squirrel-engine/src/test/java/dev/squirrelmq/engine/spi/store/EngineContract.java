package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.squirrelmq.Body;
import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeadReason;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.spi.connector.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The engine on a store, in the cases that need a hand on the clock, the commit or the target. */
public abstract class EngineContract extends RiggedContract {
  private static final TargetSettings PUSH = TargetSettings.http("https://receiver.example/hook");
  private static final Outcome DOWN = new Outcome.Failed(Outcome.Kind.DOWN, "no connection");

  @Test
  void aBacklogLargerThanTheWindowArrivesOnceAndInOrder() {
    subscribe(SubscriptionSettings.builder(PUSH, "t").concurrency(1));
    List<String> sent = IntStream.range(0, 300).mapToObj(Integer::toString).toList();
    squirrel.publishAll(
        sent.subList(0, 200).stream()
            .map(text -> Envelope.builder("t", Body.text(text)).build())
            .toList());
    List<String> got = new ArrayList<>();
    for (int i = 0; i < sent.size(); i++) {
      if (i >= 150 && i < 250) {
        squirrel.publish("t", sent.get(i + 50));
      }
      Rig.Push push = rig.nextPush();
      got.add(push.text());
      push.succeed();
    }
    assertThat(got).isEqualTo(sent);
    eventually(
        () -> assertThat(stats()).isEqualTo(new Subscription.Stats(0, 0, 300, 300, 0, null)));
    assertThat(rig.pushes).isEmpty();
  }

  @Test
  void aPublishWhoseCommitSucceededUnbeknownstIsStillDelivered() {
    subscribe(SubscriptionSettings.builder(PUSH, "t"));
    loseCommitReplies();
    assertThatThrownBy(() -> squirrel.publish("t", "maybe", message -> message.idempotencyKey("k")))
        .isInstanceOf(SquirrelException.Unavailable.class);
    rig.writing = Store::write;
    assertThat(rig.nextPush().text()).isEqualTo("maybe");
    assertThat(squirrel.publish("t", "maybe", message -> message.idempotencyKey("k")).duplicate())
        .isTrue();
  }

  @Test
  void anOutcomeThatIsWrittenTwiceCountsOnce() {
    subscribe(SubscriptionSettings.builder(PUSH, "t"));
    String id = squirrel.publish("t", "x").id();
    Rig.Push push = rig.nextPush();
    AtomicInteger commits = loseCommitReplies();
    push.answer(new Outcome.Failed(Outcome.Kind.REFUSED, "500"));
    eventually(() -> assertThat(commits).hasValueGreaterThan(3));
    rig.writing = Store::write;
    rig.move(Duration.ofMinutes(1));
    Rig.Push retry = rig.nextPush();
    assertThat(retry.delivery().attempt()).isEqualTo(2);
    retry.succeed();
    eventually(
        () ->
            assertThat(leg(id).attempts())
                .extracting(Trace.Attempt::outcome)
                .containsExactly(Trace.Outcome.FAILURE, Trace.Outcome.SUCCESS));
  }

  @Test
  void onePublishThatTheDatabaseRefusesDoesNotFailItsBatchMates() {
    Semaphore gate = new Semaphore(0);
    rig.writing =
        (store, work) -> {
          gate.acquireUninterruptibly();
          gate.release();
          return store.write(
              tables -> {
                Object result = work.apply(tables);
                if (!tables.messages().topics(AppRow.DEFAULT_ID, "bad", 1).isEmpty()) {
                  throw new StoreException("refused", null, false);
                }
                return result;
              });
        };
    List<CompletableFuture<Published>> answers =
        Stream.of("good", "good", "bad", "good")
            .map(topic -> squirrel.publishAsync(topic, "x"))
            .toList();
    gate.release();
    assertThatThrownBy(() -> Futures.await(answers.get(2)))
        .isInstanceOf(SquirrelException.Failed.class);
    assertThat(Stream.of(3, 1, 0).map(i -> Futures.await(answers.get(i)).id()).toList())
        .isEqualTo(
            squirrel.messages().list(MessageQuery.ALL, Paging.FIRST).items().stream()
                .map(Trace::id)
                .toList());
  }

  @Test
  void aClockThatStepsBackHoldsNoBacklogAndHidesNoMessage() {
    subscribe(SubscriptionSettings.builder(TargetSettings.pull(), "t"));
    String first = squirrel.publish("t", "before").id();
    rig.move(Duration.ofDays(-1));
    String second = squirrel.publish("t", "after").id();
    assertThat(
            Futures.await(
                squirrel
                    .inlet("s")
                    .pull(new Inlet.Request(9, Duration.ZERO, Duration.ofMinutes(1)))))
        .extracting(delivery -> delivery.message().id())
        .containsExactly(first, second);
    MessageQuery early =
        new MessageQuery(null, null, null, null, null, null, rig.clock.instant().plusSeconds(1));
    assertThat(squirrel.messages().list(early, Paging.FIRST).items())
        .extracting(Trace::id)
        .containsExactly(second);
  }

  @Test
  void aPushInFlightIsNotPulledOnceTheTargetHasChanged() {
    subscribe(SubscriptionSettings.builder(PUSH, "t").concurrency(2));
    List.of("taken", "failed", "waiting").forEach(text -> squirrel.publish("t", text));
    Rig.Push taken = rig.nextPush();
    Rig.Push failed = rig.nextPush();
    subscribe(SubscriptionSettings.builder(TargetSettings.pull(), "t"));
    assertThat(pullOne(Duration.ZERO)).containsExactly("waiting");
    assertThat(pullOne(Duration.ZERO)).isEmpty();

    taken.succeed();
    failed.answer(new Outcome.Unavailable("gone"));
    assertThat(pullOne(Duration.ofSeconds(60))).containsExactly("failed");
    assertThat(pullOne(Duration.ZERO)).isEmpty();
  }

  @Test
  void sendingPausesWhileTooManyOutcomesAreNotStored() {
    subscribe(SubscriptionSettings.builder(PUSH, "t").concurrency(1));
    for (int batch = 0; batch < 5; batch++) {
      squirrel.publishAll(Collections.nCopies(1000, Envelope.builder("t", Body.text("x")).build()));
    }
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    rig.writing =
        (store, work) -> {
          released.join();
          return store.write(work);
        };
    try {
      IntStream.range(0, 4096).forEach(i -> rig.nextPush().succeed());
      assertThat(rig.pushes).isEmpty();
    } finally {
      rig.writing = Store::write;
      released.complete(true);
    }
    IntStream.range(4096, 5000).forEach(i -> rig.nextPush().succeed());
    eventually(() -> assertThat(stats().delivered()).isEqualTo(5000));
  }

  private List<String> pullOne(Duration wait) {
    return Futures.await(squirrel.inlet("s").pull(new Inlet.Request(1, wait, Duration.ofHours(1))))
        .stream()
        .map(delivery -> delivery.message().body().asText())
        .toList();
  }

  @Test
  void aPushInFlightNeitherExpiresNorOverflows() {
    subscribe(
        SubscriptionSettings.builder(PUSH, "t")
            .concurrency(1)
            .maxBacklog(2L)
            .ttl(Duration.ofMinutes(1)));
    String flying = squirrel.publish("t", "flying").id();
    Rig.Push push = rig.nextPush();
    String crowdedOut = squirrel.publish("t", "crowded out").id();
    String late = squirrel.publish("t", "late").id();
    rig.move(Duration.ofMinutes(2));
    eventually(() -> assertThat(leg(late).deadReason()).isEqualTo(DeadReason.EXPIRED));
    assertThat(leg(crowdedOut).deadReason()).isEqualTo(DeadReason.OVERFLOW);
    assertThat(leg(flying).state()).isEqualTo(DeliveryState.PENDING);
    push.succeed();
    eventually(() -> assertThat(leg(flying).state()).isEqualTo(DeliveryState.DELIVERED));
  }

  @Test
  void discardingAPushInFlightDoesNotSendTheNextOfItsKeyBesideIt() {
    subscribe(SubscriptionSettings.builder(PUSH, "t"));
    String first = squirrel.publish("t", "first", message -> message.orderKey("k")).id();
    squirrel.publish("t", "second", message -> message.orderKey("k"));
    Rig.Push flying = rig.nextPush();
    squirrel.subscriptions().discard("s", DeliveryState.PENDING, Selection.of(first));
    squirrel.publish("t", "other");
    assertThat(rig.nextPush().text()).isEqualTo("other");
    flying.succeed();
    assertThat(rig.nextPush().text()).isEqualTo("second");
    eventually(() -> assertThat(leg(first).attempts()).hasSize(1));
  }

  @Test
  void aLongOutageCostsNoMoreAttemptsAndItsRetriesGoAtOnceAfterwards() {
    subscribe(
        SubscriptionSettings.builder(PUSH, "t")
            .concurrency(1)
            .retry(new RetryPolicy(2, Duration.ofHours(9), 1.0, Duration.ofHours(9))));
    IntStream.range(0, 25).forEach(i -> squirrel.publish("t", i));
    IntStream.range(0, 20).forEach(i -> rig.nextPush().answer(DOWN));
    eventually(
        () ->
            assertThat(squirrel.subscriptions().get("s").health())
                .isEqualTo(Subscription.Health.BACKING_OFF));
    Rig.Push probe = rig.nextPush();
    probe.answer(DOWN);
    Rig.Push next = rig.nextPush();
    assertThat(next.text()).isNotEqualTo(probe.text());
    next.succeed();
    IntStream.range(0, 24).forEach(i -> rig.nextPush().succeed());
    eventually(() -> assertThat(stats()).isEqualTo(new Subscription.Stats(0, 0, 25, 25, 20, null)));
  }

  @Test
  void retentionPassesWhatMustStayAndComesBackForIt() {
    subscribe(SubscriptionSettings.builder(TargetSettings.pull(), "t"));
    String owed = squirrel.publish("t", "owed").id();
    squirrel.publish("nobody", "x");
    rig.move(Duration.ofDays(8));
    eventually(
        () ->
            assertThat(squirrel.messages().list(MessageQuery.ALL, Paging.FIRST).items())
                .extracting(Trace::id)
                .containsExactly(owed));
    squirrel.subscriptions().discard("s", DeliveryState.PENDING, Selection.everything());
    rig.move(Duration.ofDays(8));
    eventually(
        () ->
            assertThat(squirrel.messages().list(MessageQuery.ALL, Paging.FIRST).items()).isEmpty());
  }

  @Test
  void aMessageThatFellDueIsListedAsRoutedAndThenRemovedLikeAnyOther() {
    subscribe(SubscriptionSettings.builder(TargetSettings.pull(), "t"));
    String id = squirrel.publish("t", "late", message -> message.delay(Duration.ofDays(30))).id();
    String waiting =
        squirrel.publish("t", "later", message -> message.delay(Duration.ofDays(90))).id();
    rig.move(Duration.ofDays(31));
    eventually(() -> assertThat(inState(MessageState.ROUTED)).containsExactly(id));
    assertThat(inState(MessageState.SCHEDULED)).containsExactly(waiting);
    squirrel.subscriptions().discard("s", DeliveryState.PENDING, Selection.everything());
    rig.move(Duration.ofDays(8));
    eventually(() -> assertThat(inState(MessageState.ROUTED)).isEmpty());
    assertThat(inState(MessageState.SCHEDULED)).containsExactly(waiting);
  }

  @Test
  void aDeadLetterWhoseCopyWasOnlyWatchedIsKept() {
    subscribe(SubscriptionSettings.builder(TargetSettings.pull(), "t").deadLetterTopic("dead"));
    squirrel
        .subscriptions()
        .put(
            "watcher",
            SubscriptionSettings.builder(TargetSettings.pull(), "dead").passive(true).build());
    String id = squirrel.publish("t", "x").id();
    Delivery delivery = Futures.await(squirrel.inlet("s").pull(Inlet.Request.DEFAULT)).get(0);
    Futures.await(squirrel.inlet("s").reject(List.of(delivery.receipt()), "no"));
    assertThat(
            squirrel
                .subscriptions()
                .discard("watcher", DeliveryState.PENDING, Selection.everything()))
        .isOne();

    rig.move(Duration.ofDays(8));

    eventually(() -> assertThat(inState(MessageState.ROUTED)).containsExactly(id));
  }

  @Test
  void aDeletedAppAndSubscriptionLeaveNothingBehind() {
    String app = rig.newApp();
    for (Squirrel each : List.of(squirrel, rig.engine().admin(app))) {
      each.subscriptions()
          .put("s", SubscriptionSettings.builder(TargetSettings.pull(), "t").build());
      each.publishAll(
          Collections.nCopies(700, Envelope.builder("t", Body.text("x")).orderKey("k").build()));
    }
    List<Long> inApp =
        rig.engine().admin(app).messages().list(MessageQuery.ALL, Paging.FIRST).items().stream()
            .map(trace -> Long.valueOf(trace.id()))
            .toList();
    rig.engine().admin(app).publish("t", "x", message -> message.delay(Duration.ofDays(1)));
    long appId = rig.store().read(tables -> tables.apps().state(app)).orElseThrow().id();
    squirrel.apps().delete(app, true, null);
    squirrel.subscriptions().delete("s", true, null);
    eventually(
        () ->
            assertThat(
                    rig.store()
                        .<Boolean>read(
                            tables ->
                                tables.cleanup().deletedApps().isEmpty()
                                    && tables.cleanup().deletedSubscriptions(1).isEmpty()))
                .isTrue());
    assertThat(rig.store().<List<StoredMessage>>read(tables -> tables.messages().find(inApp)))
        .isEmpty();
    assertThat(rig.store().<OptionalLong>read(tables -> tables.schedule().nextDue(appId, 0)))
        .isEmpty();
    assertThat(squirrel.messages().list(MessageQuery.ALL, Paging.FIRST).items().get(0).deliveries())
        .extracting(Trace.Leg::subscription, Trace.Leg::state)
        .containsExactly(tuple("s", DeliveryState.DISCARDED));
    rig.move(Duration.ofDays(8));
    eventually(
        () ->
            assertThat(
                    rig.store()
                        .<List<SubscriptionRow>>read(
                            tables ->
                                tables
                                    .subscriptions()
                                    .changedSince(Map.of(AppRow.DEFAULT_ID, 0L))
                                    .getOrDefault(AppRow.DEFAULT_ID, List.of())))
                .isEmpty());
  }

  @Test
  void aBatchThatFansOutWidelyKeepsItsOrderKeys() {
    IntStream.range(0, 12)
        .forEach(
            i ->
                squirrel
                    .subscriptions()
                    .put(
                        "s" + i, SubscriptionSettings.builder(TargetSettings.pull(), "t").build()));
    squirrel.publishAll(
        IntStream.range(0, 1000)
            .mapToObj(i -> Envelope.builder("t", Body.text("" + i)).orderKey("k" + i % 2).build())
            .toList());
    assertThat(squirrel.overview().pending()).isEqualTo(12_000);
    assertThat(
            Futures.await(
                squirrel
                    .inlet("s11")
                    .pull(new Inlet.Request(9, Duration.ZERO, Duration.ofMinutes(1)))))
        .extracting(delivery -> delivery.message().body().asText())
        .containsExactly("0", "1");
  }

  @Test
  void aDeclarationKeepsWhatAnOperatorAndANewerInstanceHaveSet() {
    SubscriptionSettings old =
        SubscriptionSettings.builder(TargetSettings.pull(), "a", "b").build();
    RetryPolicy patient = new RetryPolicy(99, null, null, null);
    squirrel.subscriptions().declare("s", old);
    squirrel
        .subscriptions()
        .update("s", settings -> settings.toBuilder().topics(List.of("a")).concurrency(3).build());
    SubscriptionSettings newer =
        squirrel
            .subscriptions()
            .declare("s", old.toBuilder().topics(List.of("a", "b", "c")).retry(patient).build())
            .resource()
            .settings();
    assertThat(newer.retry()).isEqualTo(patient);
    SubscriptionSettings after = squirrel.subscriptions().declare("s", old).resource().settings();
    assertThat(after.topics()).containsExactly("a", "c");
    assertThat(after.concurrency()).isEqualTo(3);
  }

  @Test
  void aThirdPartyNeverSeesThePublishersLoggingContext() {
    String token =
        squirrel.keys().put("partner", Key.Settings.client(List.of(), List.of("t"))).token();
    Squirrel partner = Futures.await(rig.engine().authenticate(token, null));
    partner.subscriptions().put("pushed", SubscriptionSettings.builder(PUSH, "t").build());
    partner
        .subscriptions()
        .put("pulled", SubscriptionSettings.builder(TargetSettings.pull(), "t").build());
    String id =
        squirrel
            .publish(
                "t",
                "x",
                message ->
                    message.header(Message.LOG_CONTEXT, "user=ann").header("region", "north"))
            .id();

    assertThat(
            List.of(
                rig.nextPush().delivery().message().headers(),
                Futures.await(partner.inlet("pulled").pull(Inlet.Request.DEFAULT))
                    .get(0)
                    .message()
                    .headers(),
                partner.messages().trace(id).headers()))
        .containsOnly(Map.of("region", "north"));
    assertThat(squirrel.messages().trace(id).headers())
        .containsEntry(Message.LOG_CONTEXT, "user=ann");
  }

  @Test
  void loweringMaxBacklogTrimsInChunksAndThenRestsThoughLeasesExceedIt() {
    subscribe(SubscriptionSettings.builder(TargetSettings.pull(), "t").deadLetterTopic("dead"));
    IntStream.range(0, 4)
        .forEach(
            i ->
                squirrel.publishAll(
                    Collections.nCopies(800, Envelope.builder("t", Body.text("x")).build())));
    IntStream.range(0, 2)
        .forEach(
            i ->
                Futures.await(
                    squirrel
                        .inlet("s")
                        .pull(new Inlet.Request(1000, Duration.ZERO, Duration.ofHours(1)))));
    squirrel.subscriptions().update("s", settings -> settings.toBuilder().maxBacklog(10L).build());
    eventually(
        () -> assertThat(List.of(stats().pending(), stats().dead())).containsExactly(2000L, 1200L));
    Trace copy =
        squirrel.messages().list(MessageQuery.ALL.withTopic("dead"), Paging.FIRST).items().get(0);
    assertThat(squirrel.messages().body(copy.id()).asText()).isEqualTo("x");

    AtomicInteger writes = new AtomicInteger();
    rig.writing =
        (store, work) -> {
          writes.incrementAndGet();
          return store.write(work);
        };
    eventually(
        () -> {
          writes.set(0);
          IntStream.range(0, 100).forEach(i -> stats());
          assertThat(writes).hasValue(0);
        });
  }

  @Test
  void aRepeatedBatchIsToldFromOneThatDiffersInASingleBody() {
    List<Envelope> batch =
        new ArrayList<>(
            IntStream.range(100, 200)
                .mapToObj(
                    i -> Envelope.builder("t", Body.text("" + i)).idempotencyKey("k" + i).build())
                .toList());
    squirrel.publishAll(batch);
    assertThat(squirrel.publishAll(batch)).allMatch(Published::duplicate);
    batch.set(57, Envelope.builder("t", Body.text("999")).idempotencyKey("k157").build());
    assertThatThrownBy(() -> squirrel.publishAll(batch))
        .hasMessageContaining("[57]")
        .hasMessageContaining("another body");
  }

  private AtomicInteger loseCommitReplies() {
    AtomicInteger commits = new AtomicInteger();
    rig.writing =
        (store, work) -> {
          store.write(work);
          commits.incrementAndGet();
          throw new StoreException("the reply was lost", null, true);
        };
    return commits;
  }

  private List<String> inState(MessageState state) {
    MessageQuery query = new MessageQuery(null, state, null, null, null, null, null);
    return squirrel.messages().list(query, Paging.FIRST).items().stream().map(Trace::id).toList();
  }

  private void subscribe(SubscriptionSettings.Builder settings) {
    squirrel.subscriptions().put("s", settings.build());
  }

  private Subscription.Stats stats() {
    return squirrel.subscriptions().get("s").stats();
  }

  private Trace.Leg leg(String id) {
    return squirrel.messages().trace(id).deliveries().get(0);
  }

  @Test
  void aBoundActionLeavesOutWhatCameAfterItsDryRunOrChangesNothing() {
    subscribe(SubscriptionSettings.builder(TargetSettings.pull(), "t"));
    String counted = squirrel.publish("t", "counted").id();
    Instant asOf = squirrel.overview().at();
    rig.move(Duration.ofSeconds(1));
    String later = squirrel.publish("t", "later").id();
    Selection one = Selection.everything().withAtMost(1);

    assertThatThrownBy(() -> squirrel.subscriptions().discard("s", DeliveryState.PENDING, one))
        .isInstanceOf(SquirrelException.Conflict.class);
    assertThat(squirrel.subscriptions().discard("s", DeliveryState.PENDING, one.withAsOf(asOf)))
        .isOne();

    assertThat(leg(counted).state()).isEqualTo(DeliveryState.DISCARDED);
    assertThat(leg(later).state()).isEqualTo(DeliveryState.PENDING);
  }

  @Test
  void deadLettersAreGroupedAndSelectedByTheirLastReply() {
    subscribe(SubscriptionSettings.builder(PUSH, "t"));
    for (String reply : List.of("已锁定", "已锁定", "unknown")) {
      squirrel.publish("t", "x");
      rig.nextPush()
          .answer(new Outcome.Failed(Outcome.Kind.REJECTED, "HTTP 500", 500, reply, null));
    }
    eventually(() -> assertThat(stats().dead()).isEqualTo(3));

    assertThat(squirrel.subscriptions().deadGroupsByResponse("s"))
        .containsExactly(
            new DeadGroup(DeadReason.REJECTED, "HTTP 500", 2, "已锁定"),
            new DeadGroup(DeadReason.REJECTED, "HTTP 500", 1, "unknown"));
    Selection locked =
        new Selection(null, false, null, null, null, "HTTP 500", false, "已锁定", null, null, false);
    assertThat(squirrel.subscriptions().discard("s", DeliveryState.DEAD, locked)).isEqualTo(2);
  }

  @Test
  void scheduledMessagesAreListedByDueTimeAndACancelledOneNamesWhoDidIt() {
    List<String> ids =
        IntStream.of(3, 1, 2, 4)
            .mapToObj(
                hours -> squirrel.publish("t", "x", it -> it.delay(Duration.ofHours(hours))).id())
            .toList();

    assertThat(squirrel.messages().cancel(ids.get(3)).cancelledBy()).isEqualTo("admin");
    assertThat(
            Page.all(
                paging ->
                    squirrel
                        .messages()
                        .listByDueTime(MessageQuery.ALL, new Paging(2, paging.cursor()))))
        .extracting(Trace::id)
        .containsExactly(ids.get(1), ids.get(2), ids.get(0));
  }
}
