package dev.squirrelmq.engine.schedule;

import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.rules.RouteDueJob;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.tx.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Routes scheduled messages as they fall due. Each app has one alarm, set to its earliest. */
public final class Scheduler implements Catalog.Listener {
  private final Store store;
  private final Catalog catalog;
  private final Writer writer;
  private final AlarmClock alarms;
  private final Threads threads;
  private final Map<Long, RecurringTask> byApp = new ConcurrentHashMap<>();

  public Scheduler(
      Store store, Catalog catalog, Writer writer, AlarmClock alarms, Threads threads) {
    this.store = store;
    this.catalog = catalog;
    this.writer = writer;
    this.alarms = alarms;
    this.threads = threads;
  }

  @Override
  public void changed(Catalog.Change change) {
    if (change.after() != null) {
      byApp.computeIfAbsent(
          change.after().id(), id -> new RecurringTask("scheduler", alarms, () -> routeDue(id)));
    } else if (change.before() != null) {
      Optional.ofNullable(byApp.remove(change.before().id())).ifPresent(RecurringTask::cancel);
    }
  }

  public void noLaterThan(long appId, long time) {
    RecurringTask task = byApp.get(appId);
    if (task != null) {
      task.noLaterThan(time);
    }
  }

  /** Sets the alarms from the store, which also knows what other nodes have scheduled. */
  public void catchUp(List<AppState> apps) {
    List<Long> waiting =
        apps.stream().filter(app -> app.scheduled() > 0).map(AppState::id).toList();
    if (!waiting.isEmpty()) {
      store.read(tables -> tables.schedule().firstDue(waiting)).forEach(this::noLaterThan);
    }
  }

  /** A reader thread loads the messages that are due, so the writer only has to route them. */
  private CompletableFuture<Long> routeDue(long appId) {
    return CompletableFuture.supplyAsync(() -> readDue(appId), threads.readers())
        .thenCompose(
            work ->
                work.due().isEmpty()
                    ? CompletableFuture.completedFuture(work.nextDue())
                    : writer.submitBackground(appId, work));
  }

  private RouteDueJob readDue(long appId) {
    AppView app = catalog.app(appId);
    return app == null
        ? new RouteDueJob(List.of(), Pending.NEVER)
        : store.read(tables -> new DueMessages(tables, app, store.now()).next());
  }
}
