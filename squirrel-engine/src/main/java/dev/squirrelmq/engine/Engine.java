package dev.squirrelmq.engine;

import dev.squirrelmq.App;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.engine.admin.CallerScope;
import dev.squirrelmq.engine.admin.Transports;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.auth.Tokens;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.delivery.DeliveryContext;
import dev.squirrelmq.engine.delivery.Dispatcher;
import dev.squirrelmq.engine.delivery.Pulls;
import dev.squirrelmq.engine.delivery.Targets;
import dev.squirrelmq.engine.node.EventRouter;
import dev.squirrelmq.engine.observe.EngineMetrics;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.publish.Publisher;
import dev.squirrelmq.engine.retention.Housekeeper;
import dev.squirrelmq.engine.rules.BatchRules;
import dev.squirrelmq.engine.schedule.Requeuer;
import dev.squirrelmq.engine.schedule.Scheduler;
import dev.squirrelmq.engine.spi.connector.Broker;
import dev.squirrelmq.engine.spi.connector.BrokerProvider;
import dev.squirrelmq.engine.spi.connector.Pusher;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.tx.Ids;
import dev.squirrelmq.engine.tx.Writer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's engine. It owns its store, and closes it. */
public final class Engine implements Gateway, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(20);
  private static final Duration DRAIN_CHECK = Duration.ofMillis(10);

  private final Store store;
  private final Threads threads = new Threads();
  private final AlarmClock alarms;
  private final Catalog catalog;
  private final Writer writer;
  private final Tokens tokens;
  private final Session.Services services;
  private final Dispatcher dispatcher;
  private final EventRouter events;
  private final Housekeeper housekeeper;
  private final BrokerLink brokerLink;
  private final @Nullable Broker broker;
  private final Ids ids = new Ids();
  private final ExecutorService completions =
      Executors.newCachedThreadPool(Threads.named("completion"));
  private boolean drained;
  private boolean closed;

  private Engine(Builder settings) {
    store = settings.store;
    alarms = new AlarmClock("alarms", store::now);
    catalog = new Catalog(store, threads.readers());
    writer = new Writer(store, catalog, ids, new BatchRules());
    EngineMetrics metrics = new EngineMetrics(settings.meters, store);
    DeliveryContext delivery =
        new DeliveryContext(
            store,
            catalog,
            writer,
            alarms,
            threads,
            new ReceiptSigner(store.installation().secret()),
            metrics,
            settings.spans);
    tokens = new Tokens(settings.adminToken, store::now);
    Publisher publisher =
        new Publisher(store, catalog, writer, metrics, settings.spans, settings.maxBodySize);
    Pulls pulls = new Pulls(delivery);
    Scheduler scheduler = new Scheduler(store, writer, alarms, threads);
    brokerLink = new BrokerLink(delivery, publisher, settings.maxBodySize);
    BrokerProvider provider = settings.brokerProvider;
    broker = provider == null ? null : provider.start(settings.brokerSettings, brokerLink);
    services =
        new Session.Services(
            publisher,
            pulls,
            new Requeuer(store, writer, threads.readers()),
            new Transports(
                settings.pusher, broker, provider == null ? "embedded" : provider.name()),
            settings.codec,
            settings.retention);
    dispatcher = new Dispatcher(new Targets(settings.pusher, broker, delivery));
    events =
        new EventRouter(
            store, catalog, writer, ids, threads, scheduler, dispatcher, pulls, metrics);
    housekeeper = new Housekeeper(store, catalog, writer, settings.retention, events::leads);
    List.of(tokens, metrics, scheduler, dispatcher, pulls, housekeeper)
        .forEach(catalog::addListener);
  }

  public static Builder builder(Store store, PayloadCodec codec, Pusher pusher) {
    return new Builder(store, codec, pusher);
  }

  /** The admin's view of an app, for code in the same process. */
  public Squirrel admin(String app) {
    return new Session(services, scopeOf(Caller.admin(app)), completions);
  }

  @Override
  public CompletableFuture<Squirrel> authenticate(String token, @Nullable String app) {
    return catalog.withLatest(
        () ->
            CompletableFuture.completedFuture(
                new Session(services, scopeOf(tokens.caller(token, app)), null)));
  }

  @Override
  public Caller callerOf(Squirrel view) {
    return ((Session) view).scope().caller();
  }

  @Override
  public Readiness readiness() {
    String state;
    if (services.publisher().stopping()) {
      state = "stopping";
    } else if (store.nearlyFull()) {
      state = "full";
    } else {
      state = !writer.failing() && events.healthy() ? "up" : "down";
    }
    return new Readiness(
        state.equals("up"),
        state,
        broker == null ? "embedded" : broker.connected() ? "up" : "down");
  }

  @Override
  public int maxBodySize() {
    return brokerLink.maxBodySize();
  }

  /** Acts at once on what has fallen due, after a test has moved the store's clock. */
  public void clockMoved() {
    alarms.nudge();
    housekeeper.lookAgain();
  }

  /**
   * Takes no more messages, ends long polls, and waits up to 20 seconds for the attempts in flight.
   * Each subscription is handed over as soon as it is quiet. Receipt calls still work afterwards.
   */
  public synchronized void drain() {
    if (drained) {
      return;
    }
    drained = true;
    if (broker != null) {
      broker.stopIntake();
    }
    services.publisher().stop();
    services.pulls().stop();
    events.beginLeaving();
    long deadline = System.nanoTime() + LONGEST_DRAIN.toNanos();
    while (!dispatcher.stop()) {
      if (deadline - System.nanoTime() < 0 || Thread.currentThread().isInterrupted()) {
        LOG.warn("Some attempts are still in flight, and will be made again");
        return;
      }
      LockSupport.parkNanos(DRAIN_CHECK.toNanos());
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    drain();
    if (broker != null) {
      broker.close();
    }
    housekeeper.close();
    alarms.close();
    writer.close();
    events.close();
    threads.close();
    store.close();
  }

  private CallerScope scopeOf(Caller caller) {
    return new CallerScope(store, catalog, writer, caller);
  }

  private void start() {
    ids.start(0, store.read(tables -> tables.apps().lastId()));
    catalog.refresh();
    if (broker != null) {
      brokerLink.keepArranged(broker);
    }
    writer.start(dispatcher, events::onEvent);
    events.start();
    alarms.start();
    housekeeper.start();
    if (broker != null) {
      // A producer may send as soon as the node says that it is ready.
      broker.awaitArranged(App.DEFAULT);
    }
  }

  /** Collects an engine's settings. */
  public static final class Builder {
    private final Store store;
    private final PayloadCodec codec;
    private final Pusher pusher;
    private String adminToken = Secret.newToken();
    private Duration retention = Duration.ofDays(7);
    private int maxBodySize = 1024 * 1024;
    private @Nullable BrokerProvider brokerProvider;
    private Map<String, String> brokerSettings = Map.of();
    private MeterRegistry meters = new CompositeMeterRegistry();
    private Spans spans = Spans.NONE;

    private Builder(Store store, PayloadCodec codec, Pusher pusher) {
      this.store = store;
      this.codec = codec;
      this.pusher = pusher;
    }

    /** By default a random one, so that no token is the admin's. */
    public Builder adminToken(String adminToken) {
      this.adminToken = adminToken;
      return this;
    }

    /** How long a message is kept after its last delivery is finished; 7 days by default. */
    public Builder retention(Duration retention) {
      this.retention = retention;
      return this;
    }

    /** In bytes; 1 MiB by default. */
    public Builder maxBodySize(int maxBodySize) {
      this.maxBodySize = maxBodySize;
      return this;
    }

    /** None by default. */
    public Builder broker(BrokerProvider provider, Map<String, String> settings) {
      this.brokerProvider = provider;
      this.brokerSettings = settings;
      return this;
    }

    public Builder meters(MeterRegistry meters) {
      this.meters = meters;
      return this;
    }

    public Builder spans(Spans spans) {
      this.spans = spans;
      return this;
    }

    public Engine start() {
      Engine engine = new Engine(this);
      try {
        engine.start();
      } catch (RuntimeException e) {
        engine.close();
        throw e;
      }
      return engine;
    }
  }
}
