package dev.squirrelmq.engine.alert;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.retention.SweepInterval;
import dev.squirrelmq.engine.rules.Alerts;
import dev.squirrelmq.engine.spi.store.AlertRow;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.WriteJob;
import dev.squirrelmq.engine.tx.Writer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Publishes the events that were held back for a minute, and looks for subscriptions that are
 * behind. It runs on one node at a time, and leaves the store alone while nobody asks for events.
 */
public final class AlertWatch implements Catalog.Listener, AutoCloseable {
  private static final int CHUNK = 200;

  private final Store store;
  private final Catalog catalog;
  private final Writer writer;
  private final BooleanSupplier inCharge;
  private final RecurringTask task =
      RecurringTask.every("alerts", SweepInterval.SHORTEST, this::work);

  /** The apps in which a subscription asks for events. */
  private final Map<Long, BehindCheck> watched = new ConcurrentHashMap<>();

  /** A count can outlast the last subscription to events, and must not wait for the next one. */
  private volatile boolean mayHoldEvents;

  public AlertWatch(Store store, Catalog catalog, Writer writer, BooleanSupplier inCharge) {
    this.store = store;
    this.catalog = catalog;
    this.writer = writer;
    this.inCharge = inCharge;
  }

  public void start() {
    task.start();
  }

  public void lookAgain() {
    watched.values().forEach(BehindCheck::lookAgain);
    task.request();
  }

  @Override
  public void changed(Catalog.Change change) {
    AppView after = change.after();
    if (after != null && after.subscriptions().values().stream().anyMatch(AlertWatch::getsEvents)) {
      watched.computeIfAbsent(after.id(), id -> new BehindCheck(store, writer));
    } else if (change.before() != null && watched.remove(change.before().id()) != null) {
      mayHoldEvents = true;
    }
  }

  @Override
  public void close() {
    task.close();
  }

  private static boolean getsEvents(SubscriptionRow subscription) {
    for (String pattern : subscription.settings().topics()) {
      if (Rules.isReserved(pattern)) {
        return true;
      }
    }
    return false;
  }

  private void work() {
    if ((watched.isEmpty() && !mayHoldEvents) || !inCharge.getAsBoolean()) {
      return;
    }
    releaseHeld();
    watched.forEach(
        (appId, check) -> {
          AppView app = catalog.app(appId);
          if (app != null) {
            check.step(app);
          }
        });
  }

  private void releaseHeld() {
    long now = store.now();
    List<AlertRow> held = store.read(tables -> tables.alerts().held(CHUNK));
    mayHoldEvents = !held.isEmpty();
    Map<Long, Set<Long>> dueByApp =
        held.stream()
            .filter(row -> row.quietUntil() <= now && catalog.app(row.appId()) != null)
            .collect(
                Collectors.groupingBy(
                    AlertRow::appId,
                    Collectors.mapping(AlertRow::subscriptionId, Collectors.toSet())));
    dueByApp.forEach(this::release);
    if (held.size() == CHUNK && !dueByApp.isEmpty()) {
      task.request();
    }
  }

  private void release(long appId, Set<Long> subscriptionIds) {
    WriteJob<Boolean> job =
        WriteJob.onRows(
            subscriptionIds.size(),
            tx -> {
              new Alerts(tx).release(subscriptionIds);
              return true;
            });
    Futures.await(writer.submitBackground(appId, job));
  }
}
