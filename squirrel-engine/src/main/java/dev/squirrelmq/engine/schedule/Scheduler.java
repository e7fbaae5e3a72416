package dev.squirrelmq.engine.schedule;

import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.rules.RouteDueJob;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.tx.Core;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Routes scheduled messages as they fall due. Each app has one alarm, set to its earliest. */
public final class Scheduler implements Catalog.Listener {
  private final Core core;
  private final Map<Long, RecurringTask> byApp = new ConcurrentHashMap<>();

  public Scheduler(Core core) {
    this.core = core;
  }

  @Override
  public void changed(Catalog.Change change) {
    if (change.after() != null) {
      byApp.computeIfAbsent(
          change.after().id(),
          id -> new RecurringTask(core.alarms(), core.threads(), () -> routeDue(id)));
    } else if (change.before() != null) {
      Optional.ofNullable(byApp.remove(change.before().id())).ifPresent(RecurringTask::cancel);
    }
  }

  public void noLaterThan(long appId, long time) {
    RecurringTask errand = byApp.get(appId);
    if (errand != null) {
      errand.noLaterThan(time);
    }
  }

  /** Sets the alarms from the store, which also knows what other nodes have scheduled. */
  public void catchUp(List<AppState> apps) {
    for (AppState app : apps) {
      if (app.scheduled() > 0) {
        core.store()
            .read(tables -> tables.schedule().nextDue(app.id(), 0))
            .ifPresent(time -> noLaterThan(app.id(), time));
      }
    }
  }

  /** Reads on another thread, so that the writer is left only what needs the lock. */
  private CompletableFuture<Long> routeDue(long appId) {
    return CompletableFuture.supplyAsync(() -> readDue(appId), core.threads().readers())
        .thenCompose(
            work ->
                work.due().isEmpty()
                    ? CompletableFuture.completedFuture(work.nextDue())
                    : core.writer().submit(appId, work));
  }

  private RouteDueJob readDue(long appId) {
    try {
      return core.store().read(tables -> RouteDueJob.read(tables, appId, core.store().now()));
    } catch (StoreException e) {
      // As a refusal, it makes the errand try again.
      throw e.refusal();
    }
  }
}
