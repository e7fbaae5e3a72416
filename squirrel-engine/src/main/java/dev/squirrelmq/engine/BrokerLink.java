package dev.squirrelmq.engine;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Key;
import dev.squirrelmq.Published;
import dev.squirrelmq.Source;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.admin.FormerSources;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.delivery.DeliveryContext;
import dev.squirrelmq.engine.publish.Publisher;
import dev.squirrelmq.engine.rules.SettleJob;
import dev.squirrelmq.engine.rules.Settlement;
import dev.squirrelmq.engine.spi.connector.Broker;
import dev.squirrelmq.engine.spi.connector.BrokerHost;
import dev.squirrelmq.engine.spi.connector.Inbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.WriteJob;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The engine's side of a broker: it takes messages and returns in, and says what should exist. */
record BrokerLink(DeliveryContext core, Publisher publisher, int maxBodySize)
    implements BrokerHost {
  @Override
  public CompletableFuture<Published> publish(String app, String publisherName, Envelope envelope) {
    return publisher
        .publish(new Caller(app, Caller.BROKER_ID, publisherName), List.of(envelope))
        .thenApply(answers -> answers.get(0));
  }

  @Override
  public CompletableFuture<Published> publish(String app, String publisherName, Inbound message) {
    return publisher
        .publish(new Caller(app, Caller.BROKER_ID, publisherName), message)
        .thenApply(answers -> answers.get(0));
  }

  @Override
  public CompletableFuture<Void> returned(String app, String receipt, String error) {
    ReceiptSigner.Claim claim = core.receipts().read(receipt);
    AppView view = core.catalog().app(app);
    if (claim == null || view == null) {
      return CompletableFuture.completedFuture(null);
    }
    Settlement failed =
        new Settlement.Nacked(new Outcome.Failed(Outcome.Kind.REFUSED, error), null);
    return core.writer().submit(view.id(), new SettleJob(List.of(claim), failed)).thenRun(() -> {});
  }

  @Override
  public CompletableFuture<Void> resend(String app, String name, Duration age) {
    AppView view = core.catalog().app(app);
    SubscriptionRow subscription = view == null ? null : view.subscriptions().get(name);
    return subscription == null
        ? CompletableFuture.completedFuture(null)
        : core.requeuer()
            .all(subscription, Pending.Stage.AWAITING_RECEIPT, core.store().now() - age.toMillis());
  }

  @Override
  public CompletableFuture<Void> undone(String app, Source former) {
    AppView view = core.catalog().app(app);
    return view == null
        ? CompletableFuture.completedFuture(null)
        : core.writer()
            .submit(view.id(), WriteJob.onRows(1, tx -> FormerSources.forget(tx, former)))
            .thenRun(() -> {});
  }

  @Override
  public String installation() {
    return core.store().installation().id();
  }

  /** Tells a broker the layout now, and after each change. */
  void keepArranged(Broker broker) {
    Catalog catalog = core.catalog();
    synchronized (catalog) {
      Map<Long, Broker.AppLayout> layouts = new HashMap<>();
      catalog.apps().forEach(app -> layouts.put(app.id(), layout(app)));
      broker.arrange(List.copyOf(layouts.values()));
      catalog.addListener(
          change -> {
            AppView app = change.after();
            Broker.AppLayout layout = app == null ? null : layout(app);
            Broker.AppLayout before =
                app == null
                    ? layouts.remove(requireNonNull(change.before()).id())
                    : layouts.put(app.id(), layout);
            if (!Objects.equals(before, layout)) {
              broker.arrange(List.copyOf(layouts.values()));
            }
          });
    }
  }

  private static Broker.AppLayout layout(AppView app) {
    Map<String, TargetSettings.Amqp> targets = new TreeMap<>();
    app.subscriptions()
        .forEach(
            (name, subscription) -> {
              if (subscription.settings().target() instanceof TargetSettings.Amqp amqp) {
                targets.put(name, amqp);
              }
            });
    Map<String, Source.Settings> sources = new TreeMap<>();
    FormerSources.current(app).forEach((name, source) -> sources.put(name, source.settings()));
    Set<Long> owners =
        app.keys().values().stream()
            .filter(key -> key.settings().role() == Key.Role.OWNER)
            .map(KeyRow::id)
            .collect(Collectors.toSet());
    return new Broker.AppLayout(app.name(), targets, sources, FormerSources.of(app), owners);
  }
}
