package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** No fault inside the engine stops it, goes unseen, or leaves a caller waiting. */
public abstract class FaultContract extends RiggedContract {
  private static final SubscriptionSettings PULLED =
      SubscriptionSettings.builder(TargetSettings.pull(), "t").build();

  @Test
  void anErrorInAWriteFailsThatCallAndTheWriterGoesOn() {
    failWritesOf(
        "bad",
        new AtomicInteger(),
        () -> {
          throw new StackOverflowError("thrown by the test");
        });

    assertThatThrownBy(() -> squirrel.publish("bad", "x"))
        .isInstanceOf(SquirrelException.Failed.class);

    squirrel.publish("good", "x");
    assertThat(squirrel.overview().published()).isOne();
  }

  @Test
  void aWriteThatCanNeverSucceedIsTriedOnceAndIsNotCalledAnOutage() {
    AtomicInteger tries = new AtomicInteger();
    failWritesOf(
        "bad",
        tries,
        () -> {
          throw new StoreException("a constraint is broken", null, false);
        });

    assertThatThrownBy(() -> squirrel.publish("bad", "x"))
        .isInstanceOfSatisfying(
            SquirrelException.Failed.class,
            refusal -> {
              assertThat(refusal.status()).isEqualTo(500);
              assertThat(refusal.retryAfter()).isNull();
            });

    assertThat(tries).hasValue(1);
    assertThat(rig.engine().readiness().ready()).isTrue();
  }

  @Test
  void aNodeIsNotReadyWhileItsStoreRefusesEveryWrite() {
    rig.writing =
        (store, work) -> {
          throw new StoreException("permission denied", null, false);
        };

    assertThatThrownBy(() -> squirrel.publish("t", "x"))
        .isInstanceOf(SquirrelException.Unavailable.class);
    assertThat(rig.engine().readiness().ready()).isFalse();

    rig.writing = Store::write;
    eventually(() -> assertThat(rig.engine().readiness().ready()).isTrue());
  }

  @Test
  void aScheduledMessageIsRoutedThoughAnErrorEndedTheFirstTry() {
    squirrel.subscriptions().put("s", PULLED);
    squirrel.publish("t", "x", message -> message.delay(Duration.ofSeconds(5)));
    AtomicBoolean failed = new AtomicBoolean();
    rig.reading =
        tables ->
            WatchedTables.of(
                tables,
                (call, result) -> {
                  if (call.equals("schedule.due") && !failed.getAndSet(true)) {
                    throw new StackOverflowError("thrown by the test");
                  }
                  return result;
                });

    rig.move(Duration.ofSeconds(5));

    eventually(() -> assertThat(squirrel.overview().pending()).isOne());
    assertThat(failed).isTrue();
  }

  @Test
  void housekeepingGoesOnAfterAnAppIsDeletedUnderIt() {
    String doomed = rig.newApp();
    App.Settings shortLived = new App.Settings(null, null, null, Duration.ofSeconds(1));
    squirrel.apps().put(doomed, shortLived);
    rig.engine().admin(doomed).publish("unheard", "x");
    AtomicBoolean deleted = new AtomicBoolean();
    rig.aroundRead =
        (store, work) -> {
          List<String> queries = new ArrayList<>();
          Object result = store.read(tables -> work.apply(QuerySpy.watch(tables, queries)));
          if (queries.contains("atRest") && !deleted.getAndSet(true)) {
            squirrel.apps().delete(doomed);
          }
          return result;
        };

    rig.move(Duration.ofMinutes(1));
    eventually(() -> assertThat(deleted).isTrue());
    Squirrel other = rig.engine().admin(rig.newApp());
    squirrel.apps().put(other.identity().app(), shortLived);
    other.publish("unheard", "x");

    // Rig.move would wake the housekeeper, which nothing does in a real node.
    eventually(
        () -> {
          rig.clock.move(Duration.ofSeconds(1));
          assertThat(other.messages().list(MessageQuery.ALL, Paging.FIRST).items()).isEmpty();
        });
  }

  @Test
  void aPushWhoseOutcomeCannotBeStoredIsRepeated() {
    TargetSettings push = TargetSettings.http("https://receiver.example/hook");
    squirrel.subscriptions().put("s", SubscriptionSettings.builder(push, "t").build());
    squirrel.publish("t", "x");
    Rig.Push first = rig.nextPush();
    AtomicBoolean refused = new AtomicBoolean();
    rig.writing =
        (store, work) -> {
          if (!refused.getAndSet(true)) {
            throw new StoreException("a constraint is broken", null, false);
          }
          return store.write(work);
        };
    Queue<String> queries = new ConcurrentLinkedQueue<>();
    rig.reading = tables -> QuerySpy.watch(tables, queries);

    first.succeed();

    // The failed write causes a sweep, whose read must not repeat the push yet.
    eventually(() -> assertThat(queries).containsSubsequence("busy", "due"));
    assertThat(rig.pushes).isEmpty();
    rig.move(Duration.ofSeconds(5));
    rig.nextPush().succeed();
    eventually(() -> assertThat(squirrel.overview().delivered()).isOne());
  }

  @Test
  void anUnknownKeyHasNoRights() {
    AppView app =
        rig.store().read(tables -> AppView.read(tables, AppRow.DEFAULT_ID, null)).orElseThrow();

    Access unknown = Access.ofKey(app, 12345);

    assertThat(unknown.caller().isAdmin()).isFalse();
    assertThat(unknown.isClient()).isTrue();
    assertThat(unknown.mayPublish("t", null)).isFalse();
    assertThat(unknown.mayReceive("t", null)).isFalse();
    assertThat(unknown.permissions().privateTargets()).isFalse();
  }

  @Test
  void everyCallIsAnsweredDuringAndAfterAClose() {
    squirrel.subscriptions().put("s", PULLED);
    Inlet inlet = squirrel.inlet("s");
    Inlet.Request longPoll = new Inlet.Request(1, Duration.ofMinutes(1), Duration.ofMinutes(1));
    List<CompletableFuture<?>> before =
        List.of(inlet.pull(longPoll), squirrel.publishAsync("other", "x"));

    rig.close();

    List<CompletableFuture<?>> after =
        List.of(
            Futures.of(() -> inlet.pull(longPoll)),
            Futures.of(() -> squirrel.publishAsync("t", "x")),
            CompletableFuture.runAsync(() -> squirrel.subscriptions().pause("s")));
    eventually(() -> assertThat(before).allMatch(CompletableFuture::isDone));
    eventually(() -> assertThat(after).allMatch(CompletableFuture::isDone));
  }

  private void failWritesOf(String topic, AtomicInteger tries, Runnable fault) {
    rig.writing =
        (store, work) ->
            store.write(
                tables -> {
                  Object result = work.apply(tables);
                  if (!tables.messages().topics(AppRow.DEFAULT_ID, topic, 1).isEmpty()) {
                    tries.incrementAndGet();
                    fault.run();
                  }
                  return result;
                });
  }
}
