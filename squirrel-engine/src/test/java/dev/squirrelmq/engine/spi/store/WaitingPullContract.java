package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Published;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A consumer that waits is served as soon as its message is stored. */
public abstract class WaitingPullContract extends RiggedContract {
  private static final Duration LEASE = Duration.ofMinutes(1);

  @BeforeEach
  void subscribeToPull() {
    subscribe("s");
  }

  @AfterEach
  void endFaults() {
    rig.writing = Store::write;
  }

  @Test
  void theLeaseIsStored() {
    CompletableFuture<List<Delivery>> waiting = waitFor("s", 2);

    publish("a", "b", "c");
    assertThat(texts(Futures.await(waiting))).containsExactly("a", "b");

    rig.restart();
    squirrel = rig.engine().admin(App.DEFAULT);
    List<Delivery> rest = pull("s");
    assertThat(texts(rest)).containsExactly("c");
    assertThat(ack(rest)).isEmpty();
    assertThat(ack(Futures.await(waiting))).isEmpty();
    assertThat(squirrel.subscriptions().get("s").stats().delivered()).isEqualTo(3);
    assertThat(squirrel.subscriptions().get("s").stats().pending()).isZero();
  }

  @Test
  void aLeaseGrantedOnArrivalRunsOut() {
    CompletableFuture<List<Delivery>> waiting = waitFor("s", 1);
    publish("a");
    assertThat(Futures.await(waiting)).extracting(Delivery::attempt).containsExactly(1);
    eventually(
        () -> {
          rig.move(LEASE);
          assertThat(pull("s")).extracting(Delivery::attempt).containsExactly(2);
        });
  }

  @Test
  void aStoredBacklogGoesBeforeWhatArrivesWithThePull() {
    publish("a", "b");
    Semaphore gate = holdTheWriter();
    CompletableFuture<List<Delivery>> pull =
        squirrel.inlet("s").pull(new Inlet.Request(3, Duration.ZERO, LEASE));
    Stream.of("c", "d").forEach(text -> assertThat(squirrel.publishAsync("t", text)).isNotDone());
    gate.release();
    assertThat(texts(Futures.await(pull))).containsExactly("a", "b", "c");
    assertThat(texts(pull("s"))).containsExactly("d");
  }

  @Test
  void onlyTheFirstOfAnOrderKeyIsHandedOut() {
    CompletableFuture<List<Delivery>> first = waitFor("s", 9);
    squirrel.publishAll(
        Stream.of("a", "b")
            .map(text -> Envelope.builder("t", Body.text(text)).orderKey("k").build())
            .toList());
    assertThat(texts(Futures.await(first))).containsExactly("a");
    CompletableFuture<List<Delivery>> second = waitFor("s", 9);
    assertThat(ack(Futures.await(first))).isEmpty();
    assertThat(texts(Futures.await(second))).containsExactly("b");
  }

  @Test
  void nothingOfATransactionThatFailsIsHandedOut() {
    squirrel
        .subscriptions()
        .put("s", SubscriptionSettings.builder(TargetSettings.pull(), "t", "bad").build());
    CompletableFuture<List<Delivery>> waiting = waitFor("s", 9);
    Semaphore gate = holdTheWriter();
    rig.writing =
        (store, work) ->
            store.write(
                tables -> {
                  Object result = work.apply(tables);
                  if (hasTopic(tables, "bad")) {
                    throw new StoreException("refused", null, false);
                  }
                  return result;
                });
    CompletableFuture<Published> bad = squirrel.publishAsync("bad", "refused");
    CompletableFuture<Published> good = squirrel.publishAsync("t", "good");
    gate.release();
    assertThatThrownBy(() -> Futures.await(bad)).isInstanceOf(SquirrelException.Failed.class);
    assertThat(Futures.await(waiting))
        .singleElement()
        .satisfies(
            delivery -> {
              assertThat(delivery.message().id()).isEqualTo(Futures.await(good).id());
              assertThat(delivery.attempt()).isEqualTo(1);
            });
    assertThat(pull("s")).isEmpty();
  }

  @Test
  void aLeaseThatIsRefusedLeavesTheDeliveryForTheNextPull() {
    CompletableFuture<List<Delivery>> waiting = waitFor("s", 1);
    failTheNextLease(new StoreException("refused", null, false));
    publish("a");
    eventually(() -> assertThat(waiting).isCompletedExceptionally());
    assertThat(texts(pull("s"))).containsExactly("a");
  }

  @Test
  void aLeaseThatMeetsAnOutageEndsTheWait() {
    CompletableFuture<List<Delivery>> waiting = waitFor("s", 1);
    failTheNextLease(new StoreException("away", null, true));
    publish("a");
    eventually(() -> assertThat(waiting).isCompletedExceptionally());
  }

  @Test
  void everySubscriptionOfAWideFanOutIsServed() {
    List<String> names = IntStream.range(0, 20).mapToObj(i -> "s" + i).toList();
    names.forEach(this::subscribe);
    List<CompletableFuture<List<Delivery>>> waiting =
        names.stream().map(name -> waitFor(name, 1)).toList();
    publish("a");
    assertThat(waiting).allSatisfy(it -> assertThat(texts(Futures.await(it))).containsExactly("a"));
  }

  private void failTheNextLease(StoreException failure) {
    AtomicBoolean failed = new AtomicBoolean();
    rig.writing =
        (store, work) ->
            store.write(
                tables ->
                    work.apply(
                        (Tables)
                            Proxy.newProxyInstance(
                                Tables.class.getClassLoader(),
                                new Class<?>[] {Tables.class},
                                (proxy, method, arguments) ->
                                    method.getName().equals("pending")
                                        ? failingOnce(tables.pending(), failure, failed)
                                        : method.invoke(tables, arguments))));
  }

  private static Object failingOnce(
      PendingTable table, StoreException failure, AtomicBoolean failed) {
    return Proxy.newProxyInstance(
        PendingTable.class.getClassLoader(),
        new Class<?>[] {PendingTable.class},
        (proxy, method, arguments) -> {
          if (method.getName().equals("firstDue") && !failed.getAndSet(true)) {
            throw failure;
          }
          return method.invoke(table, arguments);
        });
  }

  /** Returns once the writer is inside a transaction, so that what follows shares the next. */
  private Semaphore holdTheWriter() {
    Semaphore gate = new Semaphore(0);
    rig.writing =
        (store, work) -> {
          gate.acquireUninterruptibly();
          gate.release();
          return store.write(work);
        };
    assertThat(squirrel.publishAsync("elsewhere", "x")).isNotDone();
    eventually(() -> assertThat(gate.hasQueuedThreads()).isTrue());
    return gate;
  }

  /** Returns once the pull has found nothing, since the second one is served after it. */
  private CompletableFuture<List<Delivery>> waitFor(String subscription, int max) {
    CompletableFuture<List<Delivery>> waiting =
        squirrel.inlet(subscription).pull(new Inlet.Request(max, Duration.ofSeconds(60), LEASE));
    assertThat(pull(subscription)).isEmpty();
    return waiting;
  }

  private List<Delivery> pull(String subscription) {
    return Futures.await(
        squirrel.inlet(subscription).pull(new Inlet.Request(9, Duration.ZERO, LEASE)));
  }

  private List<String> ack(List<Delivery> deliveries) {
    return Futures.await(
        squirrel.inlet("s").ack(deliveries.stream().map(Delivery::receipt).toList()));
  }

  private void publish(String... texts) {
    squirrel.publishAll(
        Stream.of(texts).map(text -> Envelope.builder("t", Body.text(text)).build()).toList());
  }

  private void subscribe(String name) {
    squirrel
        .subscriptions()
        .put(name, SubscriptionSettings.builder(TargetSettings.pull(), "t").build());
  }

  private static boolean hasTopic(Tables tables, String topic) {
    return tables.messages().topics(AppRow.DEFAULT_ID, topic, 1).contains(topic);
  }

  private static List<String> texts(List<Delivery> deliveries) {
    return deliveries.stream().map(delivery -> delivery.message().body().asText()).toList();
  }
}
