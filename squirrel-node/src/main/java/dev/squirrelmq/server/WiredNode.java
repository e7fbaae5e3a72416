package dev.squirrelmq.server;

import dev.squirrelmq.App;
import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.cel.CelLanguage;
import dev.squirrelmq.cron.SpringCron;
import dev.squirrelmq.engine.Engine;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorProvider;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.http.HttpApi;
import dev.squirrelmq.http.Network;
import dev.squirrelmq.http.oidc.OpenIdProvider;
import dev.squirrelmq.push.HttpPusher;
import dev.squirrelmq.push.PushProxy;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Store, engine, pushes, broker and HTTP API, wired from settings. */
public final class WiredNode implements Node {
  private static final Logger log = LoggerFactory.getLogger(Node.class);
  private static final Duration LONGEST_NETWORK_STOP = Duration.ofSeconds(10);

  /** The parts to close, in reverse order of opening. */
  private final Deque<AutoCloseable> parts;

  private final Engine engine;
  private final String adminToken;
  private final @Nullable String url;

  private WiredNode(
      Deque<AutoCloseable> parts, Engine engine, String adminToken, @Nullable String url) {
    this.parts = parts;
    this.engine = engine;
    this.adminToken = adminToken;
    this.url = url;
  }

  /** Starts a node for the command line. Applications use {@link Node#builder}. */
  public static Node start(Settings settings) {
    return start(settings, new Node.Builder(Map.of()).options());
  }

  static Node start(Settings settings, NodeFactory.Options options) {
    if (settings.database() instanceof StoreLocation.Server && settings.adminToken() == null) {
      throw new StartupException(
          "squirrel.admin-token must be given with PostgreSQL or MySQL, the same for every node");
    }
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return assemble(settings, options, parts);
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

  @Override
  public Squirrel squirrel() {
    return engine.admin(App.DEFAULT);
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public String url() {
    if (url == null) {
      throw new IllegalStateException("this node was started without its HTTP API");
    }
    return url;
  }

  @Override
  public String adminToken() {
    return adminToken;
  }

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

  private static WiredNode assemble(
      Settings settings, NodeFactory.Options options, Deque<AutoCloseable> parts) {
    // Vert.x, the meters and the store each load hundreds of classes, so they start in parallel.
    CompletableFuture<Network> network = inBackground(Network::new);
    parts.push(() -> network.join().vertx().close().await(LONGEST_NETWORK_STOP));
    CompletableFuture<Vertx> pushing = inBackground(Network::forPushes);
    parts.push(() -> pushing.join().close().await(LONGEST_NETWORK_STOP));
    CompletableFuture<Metrics> prometheus = inBackground(Metrics::new);
    parts.push(() -> prometheus.join().close());
    Spans spans = spans(settings, parts);
    Store store = settings.database().open(options.clock());
    parts.push(store);

    String given = settings.adminToken();
    String adminToken = given != null ? given : settings.dataFolder().adminToken();
    Metrics metrics = Futures.await(prometheus);
    Connector pusher =
        options.pusher().apply(new HttpPusher(Futures.await(pushing), proxy(settings)));
    MeterRegistry meters = options.meters();
    Engine.Builder builder =
        Engine.builder(store, options.codec())
            .connector("push", host -> pusher)
            .adminToken(adminToken)
            .cron(new SpringCron())
            .retention(settings.retention())
            .auditRetention(settings.auditRetention())
            .maxBodySize(settings.maxBodySize())
            .expressions(new CelLanguage(settings.maxBodySize()))
            .meters(!options.http() && meters != null ? meters : metrics.registry(meters))
            .spans(spans);
    for (ConnectorProvider broker : settings.brokers()) {
      builder.connector(broker.name(), host -> broker.start(settings.settingsOf(broker), host));
    }
    SingleSignOn singleSignOn = settings.singleSignOn();
    if (singleSignOn != null) {
      builder.roles(singleSignOn.roles());
    }
    Engine engine = builder.start();
    parts.remove(store); // The engine closes it from here on.
    parts.push(engine);

    String url = null;
    if (options.http()) {
      OpenIdProvider provider = provider(settings, Futures.await(pushing), parts);
      HttpApi api = listen(settings, Futures.await(network), engine, metrics, provider);
      parts.push(api);
      url = url(settings, api.port());
    }
    parts.push(engine::drain);
    return new WiredNode(parts, engine, adminToken, url);
  }

  /** Other programs' proxy settings do not apply, which an operator may not expect. */
  private static @Nullable PushProxy proxy(Settings settings) {
    if (settings.pushProxy() == null) {
      Stream.concat(
              Stream.of("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy")
                  .filter(name -> !System.getenv().getOrDefault(name, "").isEmpty()),
              Stream.of("https.proxyHost", "http.proxyHost")
                  .filter(name -> !System.getProperty(name, "").isEmpty()))
          .findFirst()
          .ifPresent(
              name ->
                  log.warn(
                      "{} is set, but pushes go direct; set {} to send them through a proxy",
                      name,
                      Setting.PUSH_PROXY.key()));
    }
    return settings.pushProxy();
  }

  private static @Nullable OpenIdProvider provider(
      Settings settings, Vertx vertx, Deque<AutoCloseable> parts) {
    SingleSignOn singleSignOn = settings.singleSignOn();
    if (singleSignOn == null) {
      return null;
    }
    if (!BaseUrl.parse(Setting.OIDC_ISSUER.key(), singleSignOn.provider().issuer()).secure()) {
      log.warn(
          "{} is not https, so whoever can change the traffic to it can sign in as anybody",
          Setting.OIDC_ISSUER.key());
    }
    Optional<PushProxy> proxy = Optional.ofNullable(settings.pushProxy());
    OpenIdProvider provider =
        new OpenIdProvider(
            singleSignOn.provider(), vertx, host -> proxy.flatMap(known -> known.optionsFor(host)));
    parts.push(provider);
    return provider;
  }

  private static Spans spans(Settings settings, Deque<AutoCloseable> parts) {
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

  private static HttpApi listen(
      Settings settings,
      Network network,
      Engine engine,
      Metrics metrics,
      @Nullable OpenIdProvider provider) {
    return HttpApi.start(
        network,
        engine,
        new HttpApi.Options(
            settings.host(),
            settings.port(),
            settings.tlsCert(),
            settings.tlsKey(),
            settings.metricsToken(),
            metrics::scrape,
            provider));
  }

  private static String url(Settings settings, int port) {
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
    return CompletableFuture.supplyAsync(
        work,
        run -> {
          Thread thread = new Thread(run, "squirrel-start");
          // Vert.x looks for its extensions there, and must not find those of an application.
          thread.setContextClassLoader(WiredNode.class.getClassLoader());
          thread.start();
        });
  }
}
