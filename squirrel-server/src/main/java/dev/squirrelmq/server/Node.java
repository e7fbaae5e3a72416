package dev.squirrelmq.server;

import dev.squirrelmq.App;
import dev.squirrelmq.Futures;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.engine.Engine;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.store.Store;
import dev.squirrelmq.engine.store.StoreException;
import dev.squirrelmq.engine.transport.BrokerProvider;
import dev.squirrelmq.engine.transport.Pusher;
import dev.squirrelmq.http.HttpApi;
import dev.squirrelmq.http.Network;
import dev.squirrelmq.json.JsonCodec;
import dev.squirrelmq.push.HttpPusher;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Squirrel: store, engine, pushes, broker and HTTP API, wired from settings. */
public final class Node implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Node.class);

  /** What is open, the last opened first. */
  private final Deque<AutoCloseable> parts;

  private final Engine engine;
  private final String adminToken;
  private final @Nullable String url;

  private Node(Deque<AutoCloseable> parts, Engine engine, String adminToken, @Nullable String url) {
    this.parts = parts;
    this.engine = engine;
    this.adminToken = adminToken;
    this.url = url;
  }

  /**
   * Starts to describe a node.
   *
   * @param settings by keys such as {@code squirrel.data-dir}
   * @throws StartupException if one is unknown or wrong
   */
  public static Builder builder(Map<String, String> settings) {
    return builder(
        new Settings(
            settings.entrySet().stream()
                .map(it -> new GivenSetting(it.getKey(), it.getValue(), it.getKey(), false))
                .toList()));
  }

  public static Builder builder(Settings settings) {
    return new Builder(settings);
  }

  /** The admin's view of the app {@code default}. */
  public Squirrel squirrel() {
    return engine.admin(App.DEFAULT);
  }

  public Engine engine() {
    return engine;
  }

  /** Where this machine reaches the HTTP API, without a final slash. */
  public String url() {
    if (url == null) {
      throw new IllegalStateException("this node was started without its HTTP API");
    }
    return url;
  }

  public String adminToken() {
    return adminToken;
  }

  /** Refuses new publishes, finishes what is in flight, hands over, and frees everything. */
  @Override
  public synchronized void close() {
    closeAll(parts);
  }

  private static void closeAll(Deque<AutoCloseable> parts) {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        log.warn("A part of the node did not stop cleanly", e);
      }
    }
  }

  /** What only a program, and no setting, can give a node. */
  public static final class Builder {
    private static final Duration LONGEST_NETWORK_STOP = Duration.ofSeconds(10);

    private final Settings settings;
    private InstantSource clock = InstantSource.system();
    private boolean http = true;
    private PayloadCodec codec = new JsonCodec();
    private @Nullable MeterRegistry meters;
    private UnaryOperator<Pusher> pusher = UnaryOperator.identity();

    private Builder(Settings settings) {
      this.settings = settings;
    }

    /** The clock of a SQLite store; the system's by default. */
    public Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    /** Whether to open the HTTP API and the console; true by default. */
    public Builder http(boolean http) {
      this.http = http;
      return this;
    }

    /** What turns payloads into bodies; JSON by default. */
    public Builder codec(PayloadCodec codec) {
      this.codec = codec;
      return this;
    }

    /** A registry that gets the engine's meters, beside the one behind {@code /metrics}. */
    public Builder meters(MeterRegistry meters) {
      this.meters = meters;
      return this;
    }

    /** Wraps what makes pushes, for example to resolve service names. */
    public Builder pusher(UnaryOperator<Pusher> pusher) {
      this.pusher = pusher;
      return this;
    }

    /**
     * Returns once the node is ready.
     *
     * @throws StartupException if it cannot start; nothing stays open then
     */
    public Node start() {
      if (settings.database() instanceof Database.Postgres && settings.adminToken() == null) {
        throw new StartupException(
            "squirrel.admin-token must be given with PostgreSQL, the same for every node");
      }
      Deque<AutoCloseable> parts = new ArrayDeque<>();
      try {
        return assemble(parts);
      } catch (RuntimeException e) {
        closeAll(parts);
        if (e instanceof StoreException
            || e instanceof UncheckedIOException
            || e instanceof IllegalArgumentException) {
          throw new StartupException(String.valueOf(e.getMessage()), e);
        }
        throw e;
      }
    }

    private Node assemble(Deque<AutoCloseable> parts) {
      // Vert.x, the meters and the store each load hundreds of classes, and none needs another.
      CompletableFuture<Network> network = inBackground(Network::new);
      parts.push(() -> network.join().vertx().close().await(LONGEST_NETWORK_STOP));
      CompletableFuture<Vertx> pushing = inBackground(Network::forPushes);
      parts.push(() -> pushing.join().close().await(LONGEST_NETWORK_STOP));
      CompletableFuture<Metrics> prometheus = inBackground(Metrics::new);
      parts.push(() -> prometheus.join().close());
      Spans spans = spans(parts);
      Store store = settings.database().open(clock);
      parts.push(store);

      String given = settings.adminToken();
      String adminToken = given != null ? given : settings.dataFolder().adminToken();
      Metrics metrics = Futures.await(prometheus);
      Engine.Builder builder =
          Engine.builder(store, codec, pusher.apply(new HttpPusher(Futures.await(pushing))))
              .adminToken(adminToken)
              .retention(settings.retention())
              .maxBodySize(settings.maxBodySize())
              .meters(!http && meters != null ? meters : metrics.registry(meters))
              .spans(spans);
      BrokerProvider broker = settings.broker();
      if (broker != null) {
        builder.broker(broker, settings.settingsOf(broker));
      }
      Engine engine = builder.start();
      parts.remove(store); // The engine closes it from here on.
      parts.push(engine);

      String url = null;
      if (http) {
        HttpApi api = listen(Futures.await(network), engine, metrics);
        parts.push(api);
        url = url(api.port());
      }
      parts.push(engine::drain);
      return new Node(parts, engine, adminToken, url);
    }

    private Spans spans(Deque<AutoCloseable> parts) {
      String endpoint = settings.otlpEndpoint();
      if (endpoint == null) {
        return Spans.NONE;
      }
      try {
        OtlpSpans spans = new OtlpSpans(endpoint);
        parts.push(spans);
        return spans;
      } catch (NoClassDefFoundError e) {
        throw new StartupException(
            "squirrel.otlp.endpoint needs the dependencies opentelemetry-exporter-otlp and"
                + " opentelemetry-sdk-extension-autoconfigure",
            e);
      }
    }

    private HttpApi listen(Network network, Engine engine, Metrics metrics) {
      return HttpApi.start(
          network,
          engine,
          new HttpApi.Options(
              settings.host(),
              settings.port(),
              settings.tlsCert(),
              settings.tlsKey(),
              settings.metricsToken(),
              metrics::scrape));
    }

    private String url(int port) {
      String host =
          switch (settings.host()) {
            case "0.0.0.0", "::", "[::]" -> "127.0.0.1";
            default -> settings.host();
          };
      return (settings.tlsCert() == null ? "http://" : "https://")
          + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host)
          + ":"
          + port;
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
      return CompletableFuture.supplyAsync(work, run -> new Thread(run, "squirrel-start").start());
    }
  }
}
