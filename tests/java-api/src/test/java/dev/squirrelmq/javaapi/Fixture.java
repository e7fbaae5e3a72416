package dev.squirrelmq.javaapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.squirrelmq.App;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Page;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.test.TestNode;
import dev.squirrelmq.testbed.TcpProxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;

/** One node for all tests, each of which gets an app of its own. Nobody moves its clock. */
final class Fixture {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final Duration HOUR = Duration.ofHours(1);
  static final int MAX_BODY = 15 * 1024 * 1024;
  static final TestNode NODE = TestNode.start(Map.of("squirrel.max-body-size", "15MiB"));

  private static final AtomicInteger APPS = new AtomicInteger();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(NODE::close));
  }

  private Fixture() {}

  static String newApp() {
    String name = "app-" + APPS.incrementAndGet();
    NODE.squirrel().apps().put(name, App.Settings.UNLIMITED);
    return name;
  }

  static App.Settings maxPending(long messages) {
    return new App.Settings(null, messages, null);
  }

  static SquirrelClient.Builder client(String url, String app) {
    return SquirrelClient.builder(url, NODE.adminToken()).app(app);
  }

  static TcpProxy proxy() {
    return TcpProxy.to(URI.create(NODE.url()).getPort());
  }

  /** A pull subscription that retries at once. */
  static SubscriptionSettings.Builder pulling(String... topics) {
    return SubscriptionSettings.builder(TargetSettings.pull(), topics)
        .retry(new RetryPolicy(null, Duration.ZERO, null, null));
  }

  static ConditionFactory eventually() {
    return await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
  }

  static Delivery pullOne(Inlet inlet) {
    List<Delivery> pulled = Futures.await(inlet.pull(new Inlet.Request(1, PATIENCE, HOUR)));
    assertThat(pulled).hasSize(1);
    return pulled.get(0);
  }

  /** Pulls and acknowledges this many messages. */
  static List<Message> take(Inlet inlet, int count) {
    List<Message> taken = new ArrayList<>();
    while (taken.size() < count) {
      int max = Math.min(count - taken.size(), Limits.BATCH);
      List<Delivery> pulled = Futures.await(inlet.pull(new Inlet.Request(max, PATIENCE, HOUR)));
      assertThat(pulled).as("a pull after %d of %d", taken.size(), count).isNotEmpty();
      Futures.await(inlet.ack(pulled.stream().map(Delivery::receipt).toList()));
      pulled.forEach(delivery -> taken.add(delivery.message()));
    }
    return taken;
  }

  static List<String> texts(List<Message> messages) {
    return messages.stream().map(message -> message.body().asText()).toList();
  }

  static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  static List<Trace> published(Squirrel squirrel) {
    return Page.all(paging -> squirrel.messages().list(MessageQuery.ALL, paging));
  }

  /** Waits until the message's only delivery is in this state. */
  static Trace.Leg awaitLeg(Squirrel squirrel, String id, DeliveryState state) {
    return eventually()
        .until(() -> squirrel.messages().trace(id).deliveries().get(0), l -> l.state() == state);
  }
}
