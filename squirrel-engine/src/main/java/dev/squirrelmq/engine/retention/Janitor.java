package dev.squirrelmq.engine.retention;

import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.commit.Core;
import dev.squirrelmq.engine.time.Routine;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Does the clearing up, on one node at a time, with apps taking turns. */
public final class Janitor implements Catalog.Listener, AutoCloseable {
  private static final long SHORTEST_ROUND_MILLIS = 500;
  private static final long LONGEST_ROUND_MILLIS = 30_000;

  private final Core core;
  private final long retentionMillis;
  private final BooleanSupplier inCharge;
  private final Purge purge;
  private final IdleSubscriptions idle;
  private final Routine routine =
      new Routine("janitor", Duration.ofMillis(SHORTEST_ROUND_MILLIS), this::work);
  private final Map<Long, Retention> byApp = new ConcurrentHashMap<>();
  private final Set<Retention> unfinished = new LinkedHashSet<>();
  private final AtomicBoolean purgeWanted = new AtomicBoolean();
  private long roundBegan;

  public Janitor(Core core, Duration retention, BooleanSupplier inCharge) {
    this.core = core;
    this.retentionMillis = retention.toMillis();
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
      byApp.computeIfAbsent(change.after().id(), id -> new Retention(core, id));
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
    if (Math.abs(now - roundBegan)
        >= Math.min(Math.max(retentionMillis / 10, SHORTEST_ROUND_MILLIS), LONGEST_ROUND_MILLIS)) {
      roundBegan = now;
      purgeWanted.set(true);
      byApp.values().forEach(Retention::beginRound);
      unfinished.addAll(byApp.values());
    }
    unfinished.retainAll(Set.copyOf(unfinished.isEmpty() ? List.of() : byApp.values()));
    unfinished.removeIf(retention -> !retention.step(now - retentionMillis));
    idle.deleteIdle();
    if (purgeWanted.getAndSet(false) && purge.step()) {
      purgeWanted.set(true);
    }
    if (!unfinished.isEmpty() || purgeWanted.get()) {
      routine.request();
    }
  }
}
