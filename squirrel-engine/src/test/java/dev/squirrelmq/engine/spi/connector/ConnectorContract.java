package dev.squirrelmq.engine.spi.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Message;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Connector} for a broker must do. A subclass gives each test an empty place on a
 * real server, and plays the programs on the other side with that server's own client.
 */
public abstract class ConnectorContract {
  protected static final String APP = "default";
  static final String SUBSCRIPTION = "credit";

  protected final RecordingHost host = new RecordingHost();
  private final List<Connector> started = new ArrayList<>();

  /** A message as a consumer sees it. */
  public record Consumed(String id, Body body, Map<String, String> headers) {}

  /** The value of {@code squirrel.mq}. */
  protected abstract String name();

  /** Settings that lead to this test's place, by a way that {@link #cutOff} can break. */
  protected abstract Map<String, String> settings();

  /** Where the subscription under test sends. */
  protected abstract TargetSettings target();

  /** The sources that take in what {@link #produce} sends; none by default. */
  protected Map<String, Source.Settings> sources() {
    return Map.of();
  }

  /** This test's name for a topic, on a server that has other rules for names or shares them. */
  protected String topic(String name) {
    return name;
  }

  /** Makes the server unreachable for the broker under test, and for it alone. */
  protected abstract void cutOff();

  protected abstract void reconnect();

  /** Sends a message in, as a producer would. */
  protected abstract void produce(String topic, Body body, Map<String, String> headers);

  /** Takes the next message from {@link #target} for good, waiting for it if need be. */
  protected abstract Consumed consume();

  /** The reason kept with the next message that was set aside, waiting for it if need be. */
  protected abstract String nextInvalid();

  /** Frees the test's place, once its brokers are closed. */
  protected abstract void leave();

  @AfterEach
  final void closeBrokers() {
    started.forEach(Connector::close);
    leave();
  }

  @Test
  final void aConsumerGetsTheBytesTheIdAndTheHeaders() {
    Body body = Body.of(new byte[] {0, -1, -2, 13, 10}, "image/png");

    handOff(open(start()), delivery("7", body, Map.of("region", "北方")));

    Consumed consumed = consume();
    assertThat(consumed.id()).isEqualTo("7");
    assertThat(consumed.body()).isEqualTo(body);
    assertThat(consumed.headers())
        .containsEntry("region", "北方")
        .containsEntry("squirrel-topic", "order.add")
        .containsEntry("squirrel-attempt", "2");
  }

  @Test
  final void aPublisherCannotForgeSquirrelsHeaders() {
    Map<String, String> forged = Map.of("squirrel-topic", "other", "squirrel-tenant", "other");

    handOff(open(start()), delivery("1", Body.text("x"), forged));

    assertThat(consume().headers())
        .containsEntry("squirrel-topic", "order.add")
        .doesNotContainKey("squirrel-tenant");
  }

  @Test
  final void eachOfManyOpenSendsIsHandedOffOnce() {
    Target target = open(start());
    List<String> ids = numbers(100);

    List<CompletionStage<Outcome>> sends =
        target.send(ids.stream().map(id -> new Outbound(delivery(id), null)).toList());

    assertThat(sends).map(ConnectorContract::outcome).containsOnly(new Outcome.HandedOff());
    assertThat(Stream.generate(this::consume).limit(ids.size()))
        .map(Consumed::id)
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  final void aServerThatIsAwayAtTheStartOrLaterCostsNoAttempt() {
    cutOff();
    Connector broker = start();
    Target target = open(broker);
    assertThat(broker.connected()).isFalse();
    assertThat(outcome(send(target, delivery("1")))).isInstanceOf(Outcome.Unavailable.class);

    reconnect();
    handOff(target, delivery("1"));
    until(broker::connected);

    cutOff();
    assertThat(outcome(send(target, delivery("2")))).isInstanceOf(Outcome.Unavailable.class);
    until(() -> !broker.connected());
    produce(topic("order.add"), Body.text("meanwhile"), Map.of());

    reconnect();
    handOff(target, delivery("2"));
    until(() -> host.bodies().contains("meanwhile"));
  }

  @Test
  final void whatAProducerSendsIsPublished() {
    start();
    Body body = Body.of(new byte[] {0, -1, -2}, "image/png");

    produce(
        topic("订单.add"),
        body,
        Map.of(
            "x-delay", "1500",
            "squirrel-idempotency-key", "once",
            "squirrel-order-key", "order-1",
            "squirrel-tenant", "acme",
            "region", "北方"));

    until(() -> !host.published().isEmpty());
    assertThat(host.published())
        .containsExactly(
            Envelope.builder(topic("订单.add"), body)
                .delay(Duration.ofMillis(1500))
                .idempotencyKey("once")
                .orderKey("order-1")
                .tenant("acme")
                .header("region", "北方")
                .build());
  }

  @Test
  final void anOrderKeyHoldsAcrossNodesAndThroughARefusalThatPasses() {
    Set<String> refuseOnce = ConcurrentHashMap.newKeySet();
    refuseOnce.addAll(List.of("3", "40"));
    host.storeWith(
        envelope ->
            refuseOnce.remove(envelope.body().asText())
                ? CompletableFuture.failedFuture(
                    new SquirrelException.Throttled("rate", "too fast", Duration.ofMillis(200)))
                : RecordingHost.stored());
    start();
    start();
    List<String> bodies = numbers(50);

    bodies.forEach(body -> produce(topic("a"), Body.text(body), Map.of("squirrel-order-key", "k")));

    until(() -> host.published().size() >= bodies.size());
    assertThat(host.bodies()).isEqualTo(bodies);
  }

  @Test
  final void theNextNodeGetsWhatWasNotDurableAndNothingElse() {
    Connector first = start();
    produce(topic("a"), Body.text("durable"), Map.of());
    until(() -> host.bodies().contains("durable"));
    AtomicBoolean tried = new AtomicBoolean();
    host.storeWith(
        envelope -> {
          tried.set(true);
          return CompletableFuture.failedFuture(
              new SquirrelException.Unavailable("store", "the store is down", null));
        });
    produce(topic("a"), Body.text("not yet"), Map.of());
    until(tried::get);

    first.stopIntake();
    first.close();
    host.storeWith(envelope -> RecordingHost.stored());
    start();

    until(() -> host.bodies().contains("not yet"));
    assertThat(host.bodies()).containsExactly("durable", "not yet");
  }

  @Test
  final void whatCanNeverBeAcceptedIsSetAsideAndHoldsNothingUp() {
    host.storeWith(
        envelope ->
            envelope.topic().equals(topic("refused"))
                ? CompletableFuture.failedFuture(new SquirrelException.Invalid("for good"))
                : RecordingHost.stored());
    start();

    produce(topic("refused"), Body.text("x"), Map.of());
    assertThat(nextInvalid()).contains("for good");
    produce(topic("a"), Body.text("fine"), Map.of());

    until(() -> host.bodies().contains("fine"));
  }

  /** Starts one more node's broker, found as a node finds it. */
  protected final Connector start() {
    ConnectorProvider provider =
        ServiceLoader.load(ConnectorProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(candidate -> candidate.name().equals(name()))
            .findFirst()
            .orElseThrow();
    assertThat(settings().keySet())
        .allMatch(
            name ->
                provider.settings().contains(name)
                    || provider.settings().contains(name.replaceFirst("\\..*", ".*")));
    Connector broker = provider.start(settings(), host);
    started.add(broker);
    assertThat(broker.targetTypes()).contains(target().type());
    broker.arrange(
        List.of(
            new Connector.AppLayout(
                APP, Map.of(SUBSCRIPTION, target()), sources(), List.of(), Set.of())));
    broker.awaitArranged(APP);
    return broker;
  }

  protected static void until(Callable<Boolean> condition) {
    Awaitility.await().dontCatchUncaughtExceptions().atMost(Duration.ofMinutes(2)).until(condition);
  }

  final Target open(Connector broker) {
    return broker.open(new Endpoint(APP, SUBSCRIPTION, target(), 0, true, false, List::of));
  }

  private static CompletionStage<Outcome> send(Target target, Delivery delivery) {
    return target.send(List.of(new Outbound(delivery, null))).get(0);
  }

  /** Sends as the engine does: again while the answer is "unavailable". */
  static void handOff(Target target, Delivery delivery) {
    until(
        () -> {
          Outcome outcome = outcome(send(target, delivery));
          assertThat(outcome).isInstanceOfAny(Outcome.HandedOff.class, Outcome.Unavailable.class);
          return outcome instanceof Outcome.HandedOff;
        });
  }

  private static Outcome outcome(CompletionStage<Outcome> send) {
    return send.toCompletableFuture().orTimeout(2, TimeUnit.MINUTES).join();
  }

  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  static Delivery delivery(String id) {
    return delivery(id, Body.text(id), Map.of());
  }

  static Delivery delivery(String id, Body body, Map<String, String> headers) {
    Message message =
        new Message(id, "order.add", body, Instant.EPOCH, "shop", null, null, headers, null);
    return new Delivery("receipt-" + id, 2, message);
  }
}
