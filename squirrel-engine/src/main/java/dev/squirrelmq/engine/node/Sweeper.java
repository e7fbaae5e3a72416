package dev.squirrelmq.engine.node;

import dev.squirrelmq.Futures;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.delivery.Dispatcher;
import dev.squirrelmq.engine.delivery.Pulls;
import dev.squirrelmq.engine.delivery.Screener;
import dev.squirrelmq.engine.schedule.Scheduler;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.FanOut;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.PendingTable;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Writer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Looks in the store each second for work that this node was not told of. That happens at the
 * start, after an uncertain commit, and when a signal from another node is lost.
 */
final class Sweeper implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  /** A transaction stamps a counter when it starts, which may be well before it commits. */
  private static final long OVERLAP_MILLIS = 2000;

  private final Store store;
  private final Catalog catalog;
  private final Writer writer;
  private final Scheduler scheduler;
  private final Dispatcher dispatcher;
  private final Pulls pulls;
  private final Screener screener;
  private final BooleanSupplier hasPeers;
  private final RecurringTask task = RecurringTask.every("sweeper", INTERVAL, this::sweep);
  private final AtomicBoolean missedSome = new AtomicBoolean(true);
  private Set<FanOut> fanOutsSeen = Set.of();
  private Set<Long> unscreenedSeen = Set.of();
  private long sweptAt;

  Sweeper(
      Store store,
      Catalog catalog,
      Writer writer,
      Scheduler scheduler,
      Dispatcher dispatcher,
      Pulls pulls,
      Screener screener,
      BooleanSupplier hasPeers) {
    this.store = store;
    this.catalog = catalog;
    this.writer = writer;
    this.scheduler = scheduler;
    this.dispatcher = dispatcher;
    this.pulls = pulls;
    this.screener = screener;
    this.hasPeers = hasPeers;
  }

  void start() {
    sweep();
    task.start();
  }

  /** Makes the next sweep look at everything. */
  void missedSome() {
    missedSome.set(true);
  }

  /** Looks at everything, at once. */
  void catchUp() {
    missedSome();
    task.request();
  }

  @Override
  public void close() {
    task.close();
  }

  private void sweep() {
    if (writer.failing()) {
      // Finds out when the store is back, even if nobody else writes.
      Futures.await(writer.submit(AppRow.DEFAULT_ID, AppTransaction::newId));
    }
    boolean thorough = missedSome.getAndSet(false);
    try {
      long now = store.now();
      if (thorough || store.cluster().isPresent()) {
        List<AppState> apps = catalog.refresh();
        scheduler.catchUp(apps);
        resumeFanOuts(apps, thorough);
        resumeScreening(thorough);
      }
      sweepSubscriptions(thorough);
      sweptAt = now;
    } catch (RuntimeException | Error e) {
      missedSome();
      throw e;
    }
  }

  /** A fan-out that has not moved since the last sweep has lost the node that began it. */
  private void resumeFanOuts(List<AppState> apps, boolean thorough) {
    Set<FanOut> seen = new HashSet<>();
    for (AppState app : apps) {
      FanOut fanOut = app.fanOut();
      if (fanOut != null && seen.add(fanOut) && (thorough || fanOutsSeen.contains(fanOut))) {
        writer.finishFanOut(app.id(), fanOut, () -> {});
      }
    }
    fanOutsSeen = seen;
  }

  /** The node that routed a delivery screens it. If that takes long, the node may be gone. */
  private void resumeScreening(boolean thorough) {
    Map<Long, Long> appsBySubscription = store.read(tables -> tables.counters().withUnscreened());
    appsBySubscription.forEach(
        (subscriptionId, appId) -> {
          if (thorough
              || (unscreenedSeen.contains(subscriptionId) && dispatcher.serves(subscriptionId))) {
            screener.catchUp(appId, subscriptionId);
          }
        });
    unscreenedSeen = appsBySubscription.keySet();
  }

  /** Most have done their work by now, and must not each read the store to find that out. */
  private List<Long> touchedWithWork(Tables tables) {
    return tables
        .pending()
        .nextWork(tables.counters().touchedSince(sweptAt - OVERLAP_MILLIS))
        .stream()
        .filter(work -> work.dueAt() != Pending.NEVER || work.alarmAt() != Pending.NEVER)
        .map(PendingTable.NextWork::subscriptionId)
        .toList();
  }

  private void sweepSubscriptions(boolean thorough) {
    if (thorough) {
      for (Counter counter : store.read(tables -> tables.counters().busy())) {
        dispatcher.takeUp(counter);
        pulls.dueAt(counter.subscriptionId(), 0);
      }
    } else if (hasPeers.getAsBoolean()) {
      for (long subscriptionId : store.read(this::touchedWithWork)) {
        dispatcher.dueAt(subscriptionId, 0);
        pulls.dueAt(subscriptionId, 0);
        dispatcher.alarmAt(subscriptionId, 0);
      }
    }
  }
}
