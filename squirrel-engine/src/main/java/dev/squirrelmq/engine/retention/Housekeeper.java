package dev.squirrelmq.engine.retention;

import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.Routine;
import dev.squirrelmq.engine.tx.Core;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Does the clearing up, on one node at a time, with apps taking turns. */
public final class Housekeeper implements Catalog.Listener, AutoCloseable {
  private final Core core;
  private final Duration nodeRetention;
  private final BooleanSupplier inCharge;
  private final Purge purge;
  private final IdleSubscriptions idle;
  private final Routine routine = new Routine("janitor", SweepInterval.SHORTEST, this::work);
  private final Map<Long, Sweeps> byApp = new ConcurrentHashMap<>();
  private final SweepInterval purges = new SweepInterval();
  private final AtomicBoolean purgeWanted = new AtomicBoolean();

  public Housekeeper(Core core, Duration nodeRetention, BooleanSupplier inCharge) {
    this.core = core;
    this.nodeRetention = nodeRetention;
    this.inCharge = inCharge;
    this.purge = new Purge(core);
    this.idle = new IdleSubscriptions(core);
  }

  public void start() {
    routine.start();
  }

  public void lookAgain() {
    routine.request();
  }

  @Override
  public void changed(Catalog.Change change) {
    idle.changed(change);
    if (change.after() != null) {
      byApp.computeIfAbsent(
          change.after().id(),
          id -> new Sweeps(new KeepFor(core), new Retention(core, id, nodeRetention)));
    } else if (change.before() != null) {
      byApp.remove(change.before().id());
    }
    if (change.after() == null || !change.removed().isEmpty()) {
      purgeWanted.set(true);
    }
  }

  @Override
  public void close() {
    routine.close();
  }

  private void work() {
    if (!inCharge.getAsBoolean()) {
      return;
    }
    long now = core.store().now();
    boolean unfinished = false;
    for (AppView app : core.catalog().apps()) {
      Sweeps sweeps = byApp.get(app.id());
      if (sweeps != null) {
        unfinished |= sweeps.keepFor().step(app, now);
        unfinished |= sweeps.retention().step(app, now);
      }
    }
    idle.deleteIdle();
    if (purges.begin(now, nodeRetention)) {
      purgeWanted.set(true);
    }
    if (purgeWanted.getAndSet(false) && purge.step()) {
      purgeWanted.set(true);
    }
    if (unfinished || purgeWanted.get()) {
      routine.request();
    }
  }

  private record Sweeps(KeepFor keepFor, Retention retention) {}
}
