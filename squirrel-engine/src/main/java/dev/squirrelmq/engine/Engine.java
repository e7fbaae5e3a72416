package dev.squirrelmq.engine;

import dev.squirrelmq.App;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.admin.CallerScope;
import dev.squirrelmq.engine.admin.Schedules;
import dev.squirrelmq.engine.alert.AlertWatch;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.auth.RoleMapping;
import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.auth.Tokens;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.delivery.DeliveryContext;
import dev.squirrelmq.engine.delivery.Dispatcher;
import dev.squirrelmq.engine.delivery.Pulls;
import dev.squirrelmq.engine.delivery.Screener;
import dev.squirrelmq.engine.expression.Evaluator;
import dev.squirrelmq.engine.node.EventRouter;
import dev.squirrelmq.engine.observe.EngineMetrics;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.publish.Publisher;
import dev.squirrelmq.engine.retention.Housekeeper;
import dev.squirrelmq.engine.rules.BatchRules;
import dev.squirrelmq.engine.schedule.Requeuer;
import dev.squirrelmq.engine.schedule.Scheduler;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.cron.CronLanguage;
import dev.squirrelmq.engine.spi.expression.ExpressionLanguage;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.tick.Ticker;
import dev.squirrelmq.engine.tx.Ids;
import dev.squirrelmq.engine.tx.Writer;
import dev.squirrelmq.engine.webhook.WebhookCall;
import dev.squirrelmq.engine.webhook.WebhookRequest;
import dev.squirrelmq.engine.webhook.Webhooks;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
  private final Evaluator evaluator;
  private final Tokens tokens;
  private final ConsoleSessions sessions;
  private final Session.Services services;
  private final Dispatcher dispatcher;
  private final EventRouter events;
  private final Housekeeper housekeeper;
  private final AlertWatch alertWatch;
  private final ConnectorLink connectorLink;
  private final Connectors connectors = new Connectors();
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
    evaluator = new Evaluator(settings.expressions);
    Screener screener = new Screener(store, catalog, writer, threads, evaluator);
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
            settings.spans,
            evaluator,
            screener);
    tokens = new Tokens(settings.adminToken, store::now);
    sessions = new ConsoleSessions(store, catalog, writer, threads.readers(), settings.roles);
    Publisher publisher =
        new Publisher(store, catalog, writer, metrics, settings.spans, settings.maxBodySize);
    Webhooks webhooks = new Webhooks(store, catalog, writer, threads, publisher, evaluator);
    Pulls pulls = new Pulls(delivery);
    Scheduler scheduler = new Scheduler(store, catalog, writer, alarms, threads);
    Ticker ticker = new Ticker(store, catalog, writer, alarms, threads.readers(), settings.cron);
    connectorLink = new ConnectorLink(delivery, publisher, settings.maxBodySize);
    dispatcher = new Dispatcher(delivery, connectors);
    events =
        new EventRouter(
            store, catalog, writer, ids, threads, scheduler, dispatcher, pulls, screener, metrics);
    services =
        new Session.Services(
            publisher,
            pulls,
            new Requeuer(store, writer, threads.readers()),
            connectors,
            webhooks,
            events::awaitErasure,
            new Schedules(settings.cron, publisher, settings.codec, settings.maxBodySize),
            settings.codec,
            settings.retention);
    housekeeper =
        new Housekeeper(
            store, catalog, writer, settings.retention, settings.auditRetention, events::leads);
    alertWatch = new AlertWatch(store, catalog, writer, events::leads);
    List.of(
            tokens,
            webhooks,
            metrics,
            scheduler,
            ticker,
            dispatcher,
            pulls,
            housekeeper,
            alertWatch)
        .forEach(catalog::addListener);
  }

  public static Builder builder(Store store, PayloadCodec codec) {
    return new Builder(store, codec);
  }

  /** The admin's view of an app, for code in the same process. */
  public Squirrel admin(String app) {
    return new Session(services, scopeOf(Caller.admin(app)), completions);
  }

  @Override
  public CompletableFuture<Squirrel> authenticate(String token, @Nullable String app) {
    if (sessions.isToken(token)) {
      return sessions
          .caller(token, app)
          .thenApply(person -> new Session(services, scopeOf(person), null));
    }
    return catalog.withLatest(
        () ->
            CompletableFuture.completedFuture(
                new Session(services, scopeOf(tokens.caller(token, app)), null)));
  }

  @Override
  public ConsoleSessions sessions() {
    return sessions;
  }

  @Override
  public Caller callerOf(Squirrel view) {
    return ((Session) view).scope().caller();
  }

  @Override
  public CompletableFuture<WebhookCall> openWebhook(WebhookRequest request) {
    return services.webhooks().open(request);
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
    return new Readiness(state.equals("up"), state, connectors.brokerState());
  }

  @Override
  public int maxBodySize() {
    return connectorLink.maxBodySize();
  }

  /** Acts at once on what has fallen due, after a test has moved the store's clock. */
  public void clockMoved() {
    alarms.nudge();
    housekeeper.lookAgain();
    alertWatch.lookAgain();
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
    connectors.stopIntake();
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
    connectors.close();
    housekeeper.close();
    alertWatch.close();
    alarms.close();
    evaluator.close();
    writer.close();
    events.close();
    threads.close();
    store.close();
  }

  private CallerScope scopeOf(Caller caller) {
    return new CallerScope(store, catalog, writer, evaluator, caller);
  }

  private void start(Builder settings) {
    settings.connectors.forEach(start -> start.accept(connectors, connectorLink));
    ids.start(0, store.read(tables -> tables.apps().lastId()));
    catalog.refresh();
    connectors
        .withLayouts()
        .forEach(connector -> connectorLink.keepArranged(connectors, connector));
    writer.start(dispatcher, events::onEvent);
    events.start();
    alarms.start();
    housekeeper.start();
    alertWatch.start();
    // A producer may send as soon as the node says that it is ready.
    connectors.awaitArranged(App.DEFAULT);
  }

  /** Collects an engine's settings. */
  public static final class Builder {
    private final Store store;
    private final PayloadCodec codec;
    private final List<BiConsumer<Connectors, ConnectorHost>> connectors = new ArrayList<>();
    private String adminToken = Secret.newToken();
    private RoleMapping roles = RoleMapping.NONE;
    private Duration retention = Duration.ofDays(7);
    private Duration auditRetention = Duration.ofDays(366);
    private int maxBodySize = 1024 * 1024;

    private MeterRegistry meters = new CompositeMeterRegistry();
    private Spans spans = Spans.NONE;
    private ExpressionLanguage expressions = new NoExpressionLanguage();
    private CronLanguage cron =
        (expression, zone) -> {
          throw new SquirrelException.Invalid("this engine has no cron language");
        };

    private Builder(Store store, PayloadCodec codec) {
      this.store = store;
      this.codec = codec;
    }

    /** By default a random one, so that no token is the admin's. */
    public Builder adminToken(String adminToken) {
      this.adminToken = adminToken;
      return this;
    }

    /** The roles of people who sign in. By default nobody has one. */
    public Builder roles(RoleMapping roles) {
      this.roles = roles;
      return this;
    }

    /** How long a message is kept after its last delivery is finished; 7 days by default. */
    public Builder retention(Duration retention) {
      this.retention = retention;
      return this;
    }

    /** How long an entry of the audit trail is kept; 366 days by default. */
    public Builder auditRetention(Duration auditRetention) {
      this.auditRetention = auditRetention;
      return this;
    }

    /** In bytes; 1 MiB by default. */
    public Builder maxBodySize(int maxBodySize) {
      this.maxBodySize = maxBodySize;
      return this;
    }

    /** Adds a connector, which the engine starts and closes. There is none by default. */
    public Builder connector(String name, Function<ConnectorHost, Connector> start) {
      connectors.add((all, host) -> all.add(name, start.apply(host)));
      return this;
    }

    public Builder meters(MeterRegistry meters) {
      this.meters = meters;
      return this;
    }

    /** Without a language, which is the default, every expression is refused. */
    public Builder expressions(ExpressionLanguage language) {
      this.expressions = language;
      return this;
    }

    /** Without a language, which is the default, every schedule is refused. */
    public Builder cron(CronLanguage language) {
      this.cron = language;
      return this;
    }

    public Builder spans(Spans spans) {
      this.spans = spans;
      return this;
    }

    public Engine start() {
      Engine engine = new Engine(this);
      try {
        engine.start(this);
      } catch (RuntimeException e) {
        engine.close();
        throw e;
      }
      return engine;
    }
  }
}
