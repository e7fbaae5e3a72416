package dev.squirrelmq.javaapi;

import static dev.squirrelmq.javaapi.Fixture.HOUR;
import static dev.squirrelmq.javaapi.Fixture.NODE;
import static dev.squirrelmq.javaapi.Fixture.PATIENCE;
import static dev.squirrelmq.javaapi.Fixture.awaitLeg;
import static dev.squirrelmq.javaapi.Fixture.client;
import static dev.squirrelmq.javaapi.Fixture.eventually;
import static dev.squirrelmq.javaapi.Fixture.newApp;
import static dev.squirrelmq.javaapi.Fixture.numbers;
import static dev.squirrelmq.javaapi.Fixture.proxy;
import static dev.squirrelmq.javaapi.Fixture.pullOne;
import static dev.squirrelmq.javaapi.Fixture.pulling;
import static dev.squirrelmq.javaapi.Fixture.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Body;
import dev.squirrelmq.DeadReason;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.client.listener.Acknowledgement;
import dev.squirrelmq.client.listener.Handler;
import dev.squirrelmq.client.listener.Listener;
import dev.squirrelmq.testbed.TcpProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListenerTest {
  private final String app = newApp();
  private final Squirrel engine = NODE.inApp(app);
  private final TcpProxy proxy = proxy();
  private final SquirrelClient client = client(proxy.url(), app).retryFor(Duration.ZERO).build();
  private final Listener.Builder listener = Listener.builder(client, "work");
  private final Queue<String> handled = new ConcurrentLinkedQueue<>();
  private final Gate gate = new Gate();
  private final List<Listener> started = new ArrayList<>();

  @BeforeEach
  void subscribe() {
    engine.subscriptions().put("work", pulling("job").build());
  }

  @AfterEach
  void close() {
    gate.open();
    started.forEach(Listener::close);
    client.close();
    proxy.close();
  }

  @Test
  void twoListenersShareABacklogAndHandleEachMessageOnce() {
    publish(5000);
    started.add(listener.concurrency("1-4").start(String.class, handled::add));
    started.add(Listener.builder(engine, "work").start(String.class, handled::add));

    eventually().until(() -> stats().delivered() == 5000);
    assertThat(handled).hasSize(5000).doesNotHaveDuplicates();
    assertThat(stats().failed()).isZero();
  }

  @Test
  void aListenerThatStopsInAFloodHandsBackWhatAllItsPullsBrought() {
    publish(9000);
    Listener first =
        start(
            listener.lease(HOUR),
            (delivery, ack) -> {
              handled.add(delivery.message().body().asText());
              if (handled.size() == 3000) {
                gate.pass();
              }
            });
    gate.awaitArrivals(1);
    first.stop();
    gate.open();
    first.close();
    started.add(Listener.builder(engine, "work").start(String.class, handled::add));

    eventually().until(() -> stats().delivered() == 9000);
    assertThat(handled).hasSize(9000).doesNotHaveDuplicates();
    assertThat(stats().failed()).isZero();
  }

  @Test
  void anOrderKeyHoldsWithManyThreads() {
    numbers(30).forEach(number -> engine.publish("job", number, m -> m.orderKey("k")));
    started.add(listener.concurrency(8, 8).start(String.class, handled::add));

    eventually().untilAsserted(() -> assertThat(handled).containsExactlyElementsOf(numbers(30)));
  }

  @Test
  void itTakesNoMoreThanItsThreadsAndPrefetch() {
    publish(10);
    start(listener.concurrency("1-3").prefetch(2), (delivery, ack) -> gate.pass());
    gate.awaitArrivals(3);

    assertThat(Futures.await(engine.inlet("work").pull(new Inlet.Request(10, PATIENCE, HOUR))))
        .hasSize(5);
    assertThat(gate.arrivals()).isEqualTo(3);
  }

  @Test
  void aSlowListenerLeavesTheBacklogToAFastOne() {
    publish(100);
    start(listener, (delivery, ack) -> gate.pass());
    gate.awaitArrivals(1);
    started.add(Listener.builder(engine, "work").start(String.class, handled::add));

    eventually().untilAsserted(() -> assertThat(handled).hasSize(99));
  }

  @Test
  void whatWasPrefetchedIsHandedBackWhenTheHandlerStalls() {
    publish(200);
    AtomicInteger count = new AtomicInteger();
    start(
        listener.lease(Duration.ofSeconds(3)),
        (delivery, ack) -> {
          if (count.incrementAndGet() == 20) {
            gate.pass();
          }
        });
    gate.awaitArrivals(1);
    started.add(Listener.builder(engine, "work").start(String.class, handled::add));

    eventually().untilAsserted(() -> assertThat(handled).hasSizeGreaterThanOrEqualTo(180));
  }

  @Test
  void anExceptionIsInTheTraceAndTheMessageIsRetried() {
    String id = engine.publish("job", "x").id();
    start(
        listener,
        (delivery, ack) -> {
          if (delivery.attempt() == 1) {
            throw new IllegalStateException("no\0 credit", new IOException("\ud83d".repeat(5000)));
          } else if (delivery.attempt() == 2) {
            Thread.currentThread().interrupt();
            throw new StackOverflowError();
          }
        });

    List<Trace.Attempt> attempts = awaitLeg(engine, id, DeliveryState.DELIVERED).attempts();
    assertThat(attempts).hasSize(3);
    assertThat(attempts.get(0).error())
        .startsWith("java.lang.IllegalStateException: no? credit; caused by java.io.IOException")
        .contains("ListenerTest.java");
    assertThat(attempts.get(1).error()).startsWith("java.lang.StackOverflowError");
  }

  @Test
  void whatCannotSucceedIsDeadAtOnce() {
    String unreadable = engine.publish("job", Body.json("{\"id\": \"many\"}")).id();
    String refused = engine.publish("job", Order.SAMPLE).id();
    started.add(
        listener
            .doNotRetry(IllegalArgumentException.class)
            .start(
                Order.class,
                order -> {
                  throw new IOException(new NumberFormatException(order.customer()));
                }));

    Map.of(unreadable, "unreadable payload", refused, "李雷")
        .forEach(
            (id, error) -> {
              Trace.Leg leg = awaitLeg(engine, id, DeliveryState.DEAD);
              assertThat(leg.deadReason()).isEqualTo(DeadReason.REJECTED);
              assertThat(leg.attempts())
                  .singleElement()
                  .extracting(Trace.Attempt::error)
                  .asString()
                  .contains(error);
            });
  }

  @Test
  void manualAcknowledgementsComeLaterAndTheFirstCounts() {
    publish(3);
    Map<String, Acknowledgement> open = new ConcurrentHashMap<>();
    start(
        listener.manualAck(true).prefetch(2),
        (d, ack) -> open.put(d.message().body().asText(), ack));
    eventually().until(() -> open.size() == 3);
    assertThat(stats().delivered()).isZero();

    open.get("0").ack();
    open.get("0").reject("too late");
    open.get("1").reject("never");
    open.get("2").nack(HOUR, "later");

    eventually()
        .untilAsserted(
            () ->
                assertThat(stats())
                    .extracting(
                        s -> s.delivered(), s -> s.dead(), s -> s.pending(), s -> s.failed())
                    .containsExactly(1L, 1L, 1L, 2L));
  }

  @Test
  void aHandlerMayRunLongerThanItsLease() {
    Duration lease = Duration.ofSeconds(6);
    String id = engine.publish("job", "x").id();
    start(listener.lease(lease).concurrency(2, 2), (delivery, ack) -> gate.pass());
    gate.awaitArrivals(1);

    // Nobody renews this later lease, so its end shows that the handler's first one is over too.
    engine.subscriptions().put("witness", pulling("witness").build());
    engine.publish("witness", "x");
    Inlet witness = engine.inlet("witness");
    assertThat(Futures.await(witness.pull(new Inlet.Request(1, PATIENCE, lease)))).hasSize(1);
    assertThat(pullOne(witness).attempt()).isEqualTo(2);
    gate.open();

    assertThat(awaitLeg(engine, id, DeliveryState.DELIVERED).attempts()).hasSize(1);
    assertThat(gate.arrivals()).isOne();
  }

  @Test
  void stoppingReleasesWhatHasNotBegunAndClosingFinishesTheRest() {
    publish(5);
    Listener running = start(listener.prefetch(4).lease(HOUR), (delivery, ack) -> gate.pass());
    gate.awaitArrivals(1);

    running.stop();
    assertThat(take(engine.inlet("work"), 4)).hasSize(4);
    gate.open();
    running.close();

    assertThat(
            engine.subscriptions().deliveries("work", DeliveryState.PENDING, Paging.FIRST).items())
        .isEmpty();
    eventually().until(() -> stats().delivered() == 5);
    assertThat(stats().failed()).isZero();
  }

  @Test
  void closingInterruptsAHandlerThatOutlastsTheTimeout() {
    publish(1);
    Listener running = start(listener.shutdownTimeout(Duration.ZERO), (d, ack) -> gate.pass());
    gate.awaitArrivals(1);

    running.close();

    assertThat(pullOne(engine.inlet("work")).attempt()).isEqualTo(2);
  }

  @Test
  void anOutageCostsNoAcknowledgementAndNoAttempt() {
    String during = engine.publish("job", "x").id();
    Listener running =
        start(listener.lease(HOUR).concurrency(2, 2), (delivery, ack) -> gate.pass());
    gate.awaitArrivals(1);

    proxy.down();
    gate.open();
    eventually().until(() -> running.failure().isPresent());
    proxy.restore();

    assertThat(awaitLeg(engine, during, DeliveryState.DELIVERED).attempts()).hasSize(1);
    eventually().until(() -> running.failure().isEmpty());
    assertThat(gate.arrivals()).isOne();
  }

  @Test
  void aSubscriptionThatIsGoneCanBeDeclaredAgain() {
    engine.subscriptions().delete("work");
    listener.whenMissing(() -> client.subscriptions().declare("work", pulling("job").build()));
    started.add(listener.start(String.class, handled::add));

    eventually().until(() -> engine.publish("job", "x").subscriptions() == 1);
    eventually().untilAsserted(() -> assertThat(handled).containsExactly("x"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "many", "5-2", "1-", "10001"})
  void aBadConcurrencyIsRefused(String range) {
    assertThatThrownBy(() -> listener.concurrency(range))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContaining("concurrency");
  }

  private Listener start(Listener.Builder builder, Handler handler) {
    Listener running = builder.start(handler);
    started.add(running);
    return running;
  }

  private void publish(int count) {
    List<Envelope> all =
        numbers(count).stream().map(n -> Envelope.builder("job", Body.text(n)).build()).toList();
    for (int from = 0; from < count; from += Limits.BATCH) {
      engine.publishAll(all.subList(from, Math.min(count, from + Limits.BATCH)));
    }
  }

  private Subscription.Stats stats() {
    return engine.subscriptions().get("work").stats();
  }
}
