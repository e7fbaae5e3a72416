package dev.squirrelmq.engine.node;

import dev.squirrelmq.Futures;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.concurrent.Routine;
import dev.squirrelmq.engine.delivery.Dispatcher;
import dev.squirrelmq.engine.delivery.Pulls;
import dev.squirrelmq.engine.schedule.Scheduler;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Commit;
import dev.squirrelmq.engine.tx.Core;
import dev.squirrelmq.engine.tx.Ids;
import dev.squirrelmq.engine.tx.SubscriptionChanges;
import dev.squirrelmq.engine.tx.Writer;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Wakes those who wait for work: at once after this node's commits and on other nodes' signals, and
 * from a sweep each second when one of those may have been lost.
 */
public final class Wakeups implements Writer.Observer, AutoCloseable {
  private static final Duration SWEEP = Duration.ofSeconds(1);

  /** A transaction stamps a counter when it starts, which may be well before it commits. */
  private static final long SWEEP_OVERLAP_MILLIS = 2000;

  private final Core core;
  private final Dispatcher dispatcher;
  private final Pulls pulls;
  private final Scheduler scheduler;
  private final @Nullable Peers peers;
  private final Routine routine = new Routine("sweep", SWEEP, this::sweep);
  private final AtomicBoolean missedSome = new AtomicBoolean(true);
  private long sweptAt;

  public Wakeups(Core core, Ids ids, Dispatcher dispatcher, Pulls pulls, Scheduler scheduler) {
    this.core = core;
    this.dispatcher = dispatcher;
    this.pulls = pulls;
    this.scheduler = scheduler;
    this.peers =
        core.store()
            .cluster()
            .map(
                cluster ->
                    new Peers(
                        cluster,
                        new Membership(core, cluster, ids, dispatcher, this::catchUp),
                        new Announcer(cluster, dispatcher)))
            .orElse(null);
  }

  public void start() {
    if (peers != null) {
      core.catalog().addListener(peers.membership());
      peers.cluster().listen(this::heard, this::catchUp);
      peers.announcer().start();
      peers.membership().start();
    }
    sweep();
    routine.start();
  }

  public Optional<Membership> membership() {
    return Optional.ofNullable(peers).map(Peers::membership);
  }

  @Override
  public void committed(Commit commit) {
    scheduler.noLaterThan(commit.app().id(), commit.scheduledAt());
    for (SubscriptionChanges changes : commit.allChanges()) {
      dispatcher.committed(changes);
      pulls.committed(changes);
    }
    core.metrics().committed(commit);
    if (peers != null && (commit.reconfigured() || peers.membership().hasPeers())) {
      peers.announcer().committed(commit);
    }
  }

  @Override
  public void uncertain() {
    missedSome.set(true);
  }

  @Override
  public OptionalInt count(SubscriptionRow subscription) {
    return dispatcher.count(subscription);
  }

  @Override
  public boolean holdBack(DeliveryKey key) {
    return dispatcher.holdBack(key);
  }

  @Override
  public void close() {
    routine.close();
    if (peers != null) {
      peers.membership().close();
      peers.announcer().close();
    }
  }

  private void catchUp() {
    missedSome.set(true);
    routine.request();
  }

  private void heard(Signal signal) {
    switch (signal.kind()) {
      case CONFIG -> Async.letGo(core.catalog().refreshSoon());
      case SCHEDULED -> scheduler.noLaterThan(signal.id(), signal.time());
      case DUE -> due(signal.id(), signal.time());
      case ALARM -> dispatcher.alarmAt(signal.id(), signal.time());
      case OUTDATED -> dispatcher.rethink(signal.id(), false);
      case URGED -> dispatcher.rethink(signal.id(), true);
      case NODES -> membership().ifPresent(Membership::lookAgain);
    }
  }

  private void due(long subscriptionId, long time) {
    dispatcher.dueAt(subscriptionId, time);
    pulls.dueAt(subscriptionId, time);
  }

  private void sweep() {
    if (core.writer().failing()) {
      // Finds out when the store is back, even if nobody else writes.
      Futures.await(core.writer().submit(AppRow.DEFAULT_ID, AppTransaction::newId));
    }
    boolean thorough = missedSome.getAndSet(false);
    try {
      long now = core.store().now();
      if (thorough || peers != null) {
        scheduler.catchUp(core.catalog().refresh());
      }
      if (thorough) {
        for (Counter counter : core.store().read(tables -> tables.counters().busy())) {
          dispatcher.takeUp(counter);
          pulls.dueAt(counter.subscriptionId(), 0);
        }
      } else if (peers != null && peers.membership().hasPeers()) {
        for (long subscriptionId :
            core.store()
                .read(tables -> tables.counters().touchedSince(sweptAt - SWEEP_OVERLAP_MILLIS))) {
          due(subscriptionId, 0);
          dispatcher.alarmAt(subscriptionId, 0);
        }
      }
      sweptAt = now;
    } catch (RuntimeException e) {
      uncertain();
      throw e;
    }
  }

  private record Peers(Cluster cluster, Membership membership, Announcer announcer) {}
}
