package dev.squirrelmq.engine;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Key;
import dev.squirrelmq.Published;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.admin.FormerSources;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.delivery.DeliveryContext;
import dev.squirrelmq.engine.publish.Publisher;
import dev.squirrelmq.engine.rules.SettleJob;
import dev.squirrelmq.engine.rules.Settlement;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.Inbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.Ids;
import dev.squirrelmq.engine.tx.WriteJob;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The engine's side of its connectors. It takes messages and returns in, and sends layouts out. */
record ConnectorLink(DeliveryContext context, Publisher publisher, int maxBodySize)
    implements ConnectorHost {
  @Override
  public CompletableFuture<Published> publish(String app, String publisherName, Envelope envelope) {
    return publisher
        .publish(new Caller(app, Caller.BROKER_ID, publisherName), List.of(envelope))
        .thenApply(answers -> answers.get(0));
  }

  @Override
  public CompletableFuture<Published> publish(String app, String publisherName, Inbound message) {
    return publishAll(app, publisherName, List.of(message)).thenApply(answers -> answers.get(0));
  }

  @Override
  public CompletableFuture<List<Published>> publishAll(
      String app, String publisherName, List<Inbound> messages) {
    return publisher.publishInbound(new Caller(app, Caller.BROKER_ID, publisherName), messages);
  }

  @Override
  public void refused(String app, String source, SquirrelException cause) {
    AppView view = context.catalog().app(app);
    if (view == null) {
      return;
    }
    Instant now = Instant.ofEpochMilli(context.store().now());
    var refusal = new Source.Refusal(now, cause.status(), cause.code(), cause.detail());
    // The connector has logged the cause, so a write that fails loses little.
    var unused =
        context
            .writer()
            .submit(
                view.id(),
                WriteJob.onRows(
                    1,
                    tx -> {
                      tx.flushAndUpdate(
                          tables -> tables.sources().setRefusal(view.id(), source, refusal));
                      return refusal;
                    }));
  }

  @Override
  public CompletableFuture<Void> returned(String app, String receipt, String error) {
    ReceiptSigner.Claim claim = context.receipts().read(receipt);
    AppView view = context.catalog().app(app);
    if (claim == null || view == null) {
      return CompletableFuture.completedFuture(null);
    }
    Settlement failed =
        new Settlement.Nacked(new Outcome.Failed(Outcome.Kind.REFUSED, error), null);
    return context
        .writer()
        .submit(view.id(), new SettleJob(List.of(claim), failed))
        .thenRun(() -> {});
  }

  @Override
  public CompletableFuture<Void> resend(String app, String name, Duration age) {
    AppView view = context.catalog().app(app);
    SubscriptionRow subscription = view == null ? null : view.subscriptions().get(name);
    return subscription == null
        ? CompletableFuture.completedFuture(null)
        : context
            .requeuer()
            .all(
                subscription,
                Pending.Stage.AWAITING_RECEIPT,
                context.store().now() - age.toMillis());
  }

  @Override
  public CompletableFuture<Void> undone(String app, Source former) {
    AppView view = context.catalog().app(app);
    return view == null
        ? CompletableFuture.completedFuture(null)
        : context
            .writer()
            .submit(view.id(), WriteJob.onRows(1, tx -> FormerSources.forget(tx, former)))
            .thenRun(() -> {});
  }

  @Override
  public String installation() {
    return context.store().installation().id();
  }

  /** Tells a connector the layout now, and after each change. */
  void keepArranged(Connectors connectors, Connector connector) {
    Map<Long, Connector.AppLayout> layouts = new HashMap<>();
    Catalog catalog = context.catalog();
    // Changes are applied under the same lock, so the connector misses none.
    synchronized (catalog) {
      catalog.apps().forEach(app -> layouts.put(app.id(), layout(connector, app)));
      connector.arrange(List.copyOf(layouts.values()));
      catalog.addListener(
          change -> connectors.arrangeInBackground(() -> rearrange(connector, layouts, change)));
    }
  }

  private static void rearrange(
      Connector connector, Map<Long, Connector.AppLayout> layouts, Catalog.Change change) {
    AppView app = change.after();
    Connector.AppLayout layout = app == null ? null : layout(connector, app);
    Connector.AppLayout before =
        app == null
            ? layouts.remove(requireNonNull(change.before()).id())
            : layouts.put(app.id(), layout);
    if (!Objects.equals(before, layout)) {
      connector.arrange(List.copyOf(layouts.values()));
    }
  }

  private static Connector.AppLayout layout(Connector connector, AppView app) {
    Set<String> targetTypes = connector.targetTypes();
    Map<String, TargetSettings> targets = new TreeMap<>();
    for (SubscriptionRow subscription : app.subscriptions().values()) {
      if (targetTypes.contains(subscription.settings().target().type())) {
        targets.put(subscription.name(), subscription.settings().target());
      }
    }
    Predicate<Source> served = source -> connector.sourceTypes().contains(source.settings().type());
    Map<String, Source.Settings> sources = new TreeMap<>();
    Map<String, Instant> savedAt = new TreeMap<>();
    for (Source source : FormerSources.current(app).values()) {
      if (served.test(source)) {
        sources.put(source.name(), source.settings());
        savedAt.put(
            source.name(), Instant.ofEpochMilli(Ids.timeOf(Long.parseLong(source.version()))));
      }
    }
    List<Source> former = FormerSources.of(app).stream().filter(served).toList();
    Set<Long> owners =
        app.keys().values().stream()
            .filter(key -> key.settings().role() == Key.Role.OWNER)
            .map(KeyRow::id)
            .collect(Collectors.toSet());
    return new Connector.AppLayout(app.name(), targets, sources, savedAt, former, owners);
  }
}
