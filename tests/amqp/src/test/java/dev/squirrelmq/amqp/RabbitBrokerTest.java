package dev.squirrelmq.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.Body;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.BrokerContract;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.RecordingHost;
import dev.squirrelmq.rabbitmq.RabbitProvider;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract of every broker, and what else shows only below the engine. */
@Tag("servers")
class RabbitBrokerTest extends BrokerContract {
  private final String url = RabbitMq.shared().newVirtualHost();
  private final TcpProxy proxy = TcpProxy.to(RabbitMq.shared().port());
  private final Peer peer = new Peer(url);

  @Test
  void intakeHoldsBoundedBytesWhileTheStoreIsSlow() {
    CompletableFuture<Void> store = new CompletableFuture<>();
    AtomicInteger held = new AtomicInteger();
    host.storeWith(
        envelope -> {
          held.incrementAndGet();
          return store;
        });
    start();
    Body largest = Body.of(new byte[RecordingHost.MAX_BODY_SIZE], Body.BINARY);

    for (int i = 0; i < 20; i++) {
      produce("large", largest, Map.of());
    }

    until(() -> held.get() > 1);
    Wait.sleep(Duration.ofSeconds(1));
    assertThat(held).hasValueLessThanOrEqualTo(8);
    store.complete(null);
    until(() -> host.published().size() == 20);
  }

  @Test
  void anIntakeThatIsHeldBackHoldsUpNeitherANewSourceNorANewTarget() {
    CompletableFuture<Void> store = new CompletableFuture<>();
    host.storeWith(envelope -> store);
    peer.declareExchange("orders", "direct");
    Connector broker = start();
    for (int i = 0; i < 20; i++) {
      produce("large", Body.of(new byte[RecordingHost.MAX_BODY_SIZE], Body.BINARY), Map.of());
    }

    Map<String, Source.Settings> sources =
        Map.of("orders", new Source.Amqp("orders", List.of("key"), null));
    var targets = Map.of("late", TargetSettings.queue("late", false));
    broker.arrange(List.of(new Connector.AppLayout(APP, targets, sources, List.of(), Set.of())));
    until(() -> hasQueue("late"));
    peer.send("orders", "key", "tapped");
    store.complete(null);

    // A dropped connection would have brought some of them twice.
    until(() -> host.published().size() >= 21);
    produce("a", Body.text("last"), Map.of());
    until(() -> host.bodies().contains("last"));
    assertThat(host.published()).hasSize(22);
  }

  @Test
  void aDeletedSourceKeepsItsQueueWhileMessagesAreNotStored() {
    AtomicInteger held = new AtomicInteger();
    host.storeWith(
        envelope -> {
          held.incrementAndGet();
          return new CompletableFuture<>();
        });
    peer.declareExchange("orders", "direct");
    Connector first = start();
    tap(first, "key");
    peer.send("orders", "key", "prefetched");
    until(() -> held.get() == 1);

    first.arrange(List.of(new Connector.AppLayout(APP, Map.of(), Map.of(), List.of(), Set.of())));
    first.awaitArranged(APP);
    first.close();
    host.storeWith(envelope -> RecordingHost.stored());
    var former =
        List.of(new Source("orders", new Source.Amqp("orders", List.of("key"), null), "1"));
    start().arrange(List.of(new Connector.AppLayout(APP, Map.of(), Map.of(), former, Set.of())));

    until(() -> !host.bodies().isEmpty());
    assertThat(host.bodies()).containsExactly("prefetched");
  }

  @Test
  void aStuckOrderKeyHoldsUpNoOtherAndCausesNoDuplicate() {
    host.storeWith(
        envelope ->
            envelope.orderKey() == null ? RecordingHost.stored() : new CompletableFuture<>());
    Connector first = start();
    produce("a", Body.text("stuck"), Map.of("squirrel-order-key", "k"));
    produce("a", Body.text("free"), Map.of());
    until(() -> host.bodies().contains("free"));

    first.close();
    host.storeWith(envelope -> RecordingHost.stored());
    start();
    produce("a", Body.text("last"), Map.of());

    until(() -> host.bodies().contains("last"));
    assertThat(host.bodies()).containsExactly("free", "stuck", "last");
  }

  @Test
  void whatExpiresBeforeANodeTakesItIsSetAside() {
    start().close();

    peer.send("squirrel", "a", Peer.properties().expiration("0").build(), new byte[0]);
    String tag =
        UUID.nameUUIDFromBytes(host.installation().getBytes(UTF_8)).toString().substring(0, 8);
    until(() -> peer.depth("squirrel." + tag + ".returns") == 1);
    start();

    assertThat(nextInvalid()).contains("x-delay");
  }

  @Test
  void withoutTheManagementApiAnotherAppIsToldWhatToSet() {
    Connector broker = start();
    broker.arrange(
        List.of(new Connector.AppLayout("nowhere", Map.of(), Map.of(), List.of(), Set.of(1L))));

    until(() -> refusalOfTarget(broker).contains("squirrel.rabbitmq.management-url"));
    assertThatThrownBy(() -> broker.credentials("nowhere", 1))
        .hasMessageContaining("squirrel.rabbitmq.management-url");
  }

  @Test
  void aUserWhoseKeyWentWhileNoNodeRanIsRemoved() {
    Map<String, String> settings =
        Map.of("url", url, "management-url", RabbitMq.shared().managementUrl());
    String kept;
    String gone;
    try (Connector before = new RabbitProvider().start(settings, host)) {
      before.arrange(
          List.of(new Connector.AppLayout(APP, Map.of(), Map.of(), List.of(), Set.of(1L, 2L))));
      kept = before.credentials(APP, 1).orElseThrow();
      gone = before.credentials(APP, 2).orElseThrow();
    }
    assertThat(signsIn(gone)).isTrue();

    try (Connector after = new RabbitProvider().start(settings, host)) {
      after.arrange(
          List.of(new Connector.AppLayout(APP, Map.of(), Map.of(), List.of(), Set.of(1L))));

      until(() -> !signsIn(gone));
      assertThat(signsIn(kept)).isTrue();
    }
  }

  private boolean hasQueue(String queue) {
    try {
      return peer.depth(queue) >= 0;
    } catch (UncheckedIOException | ShutdownSignalException notYet) {
      return false;
    }
  }

  private static boolean signsIn(String uri) {
    try (Peer user = new Peer(uri)) {
      return user.isOpen();
    } catch (UncheckedIOException refused) {
      return false;
    }
  }

  private static String refusalOfTarget(Connector broker) {
    try {
      broker.check("nowhere", TargetSettings.queue("q", false));
      return "";
    } catch (SquirrelException refusal) {
      return refusal.detail();
    }
  }

  private static void tap(Connector broker, String key) {
    Map<String, Source.Settings> sources =
        Map.of("orders", new Source.Amqp("orders", List.of(key), null));
    broker.arrange(List.of(new Connector.AppLayout(APP, Map.of(), sources, List.of(), Set.of())));
    broker.awaitArranged(APP);
  }

  @Override
  protected String name() {
    return "rabbitmq";
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of("url", url.replace(":" + RabbitMq.shared().port(), ":" + proxy.port()));
  }

  @Override
  protected void cutOff() {
    proxy.down();
  }

  @Override
  protected void reconnect() {
    proxy.restore();
  }

  @Override
  protected void produce(String topic, Body body, Map<String, String> headers) {
    var properties = Peer.properties().contentType(body.contentType()).headers(Map.copyOf(headers));
    peer.send("squirrel", topic, properties.build(), body.bytes());
  }

  @Override
  protected Consumed consume() {
    GetResponse message = peer.take(QUEUE);
    Body body = Body.of(message.getBody(), message.getProps().getContentType());
    return new Consumed(message.getProps().getMessageId(), body, Peer.headerTexts(message));
  }

  @Override
  protected void giveBack() {
    peer.reject(QUEUE, false);
  }

  @Override
  protected void deleteQueue() {
    peer.deleteQueue(QUEUE);
  }

  @Override
  protected String nextInvalid() {
    return Peer.header(peer.take("squirrel.invalid"), "squirrel-error");
  }

  @Override
  protected void leave() {
    peer.close();
    proxy.close();
  }
}
