package dev.squirrelmq.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.squirrelmq.Body;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.PushVerifier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the stories share: a client, a web server for their services, and the printed output. */
public final class DemoEnvironment implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration GLANCE = Duration.ofMillis(100);

  /** A service's answer to a push. */
  record Answer(int status, String text) {
    static final Answer OK = new Answer(200, "ok");
  }

  /** A service's endpoint. */
  interface Service {
    Answer receive(String topic, int attempt, Body body);
  }

  private final Squirrel squirrel;
  private final Consumer<String> printer;
  private final CompletableFuture<Void> stop;
  private final HttpServer services;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final long start = System.nanoTime();
  private volatile boolean narrating = true;

  /** Once {@code stop} is complete, any wait ends with a {@link CancellationException}. */
  public DemoEnvironment(Squirrel squirrel, Consumer<String> printer, CompletableFuture<Void> stop)
      throws IOException {
    this.squirrel = squirrel;
    this.printer = printer;
    this.stop = stop;
    services = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    services.setExecutor(threads);
    services.start();
  }

  Squirrel squirrel() {
    return squirrel;
  }

  void chapter(String title) {
    printer.accept("");
    printer.accept(title);
  }

  void say(String who, String what) {
    if (narrating) {
      double seconds = (System.nanoTime() - start) / 1e9;
      printer.accept(String.format(Locale.ROOT, "%6.1fs  %-11s %s", seconds, who, what));
    }
  }

  void fallSilent() {
    narrating = false;
  }

  /** The settings of a subscription that pushes to the service of that name. */
  SubscriptionSettings.Builder pushTo(String name, String... topics) {
    String url = "http://127.0.0.1:" + services.getAddress().getPort() + "/" + name;
    return SubscriptionSettings.builder(TargetSettings.http(url), topics);
  }

  /** Subscribes, and starts a service that takes only pushes with the right signature. */
  void serve(String name, SubscriptionSettings settings, Service service) {
    PushVerifier verifier =
        new PushVerifier(requireNonNull(squirrel.subscriptions().put(name, settings).secret()));
    services.createContext("/" + name, exchange -> answer(exchange, verifier, service));
    say(name, "subscribes to " + String.join(", ", settings.topics()));
  }

  <T> T read(Body body, Class<T> type) {
    return type.cast(squirrel.codec().decode(body, type));
  }

  /** Waits until the message has reached that many subscriptions, and returns its trace. */
  Trace awaitDelivered(String id, int subscriptions) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      Trace trace = squirrel.messages().trace(id);
      if (trace.deliveries().stream().filter(leg -> leg.state() == DeliveryState.DELIVERED).count()
          == subscriptions) {
        return trace;
      }
      if (System.nanoTime() - deadline > 0) {
        throw new DemoFailure("the demo waited in vain for a delivery: " + trace);
      }
      pause(GLANCE);
    }
  }

  void pause(Duration time) {
    pause(stop, time);
  }

  static void pause(CompletableFuture<Void> stop, Duration time) {
    LockSupport.parkNanos(time.toNanos());
    if (stop.isDone()) {
      throw new CancellationException();
    }
  }

  @Override
  public void close() {
    services.stop(0);
    threads.shutdownNow();
  }

  private static void answer(HttpExchange exchange, PushVerifier verifier, Service service)
      throws IOException {
    try (exchange) {
      UnaryOperator<@Nullable String> header = exchange.getRequestHeaders()::getFirst;
      byte[] body = exchange.getRequestBody().readAllBytes();
      Answer answer;
      try {
        verifier.verify(header, body);
        answer =
            service.receive(
                requireNonNull(header.apply("Squirrel-Topic")),
                Integer.parseInt(requireNonNull(header.apply("Squirrel-Attempt"))),
                Body.of(body, Body.JSON));
      } catch (SquirrelException e) {
        answer = new Answer(e.status(), e.detail());
      }
      byte[] text = answer.text().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.status(), text.length);
      exchange.getResponseBody().write(text);
    }
  }
}
