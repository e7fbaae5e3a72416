package dev.squirrelmq.engine.node;

import dev.squirrelmq.engine.concurrent.Routine;
import dev.squirrelmq.engine.delivery.Dispatcher;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.Commit;
import dev.squirrelmq.engine.tx.SubscriptionChanges;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells the other nodes what this one has committed. Signals go after the commit and are merged, so
 * that publishes never queue for the database's notification lock.
 */
public final class Announcer implements AutoCloseable {
  private final Cluster cluster;
  private final Dispatcher dispatcher;
  private final Routine routine = new Routine("announcer", Duration.ofMinutes(1), this::send);
  private final Map<Subject, Long> unsent = new HashMap<>();

  public Announcer(Cluster cluster, Dispatcher dispatcher) {
    this.cluster = cluster;
    this.dispatcher = dispatcher;
  }

  public void start() {
    routine.start();
  }

  public synchronized void committed(Commit commit) {
    if (commit.reconfigured()) {
      add(Signal.Kind.CONFIG, commit.app().id(), 0);
    }
    add(Signal.Kind.SCHEDULED, commit.app().id(), commit.scheduledAt());
    for (SubscriptionChanges changes : commit.allChanges()) {
      SubscriptionRow subscription = commit.app().subscription(changes.subscriptionId());
      if (subscription == null) {
        continue;
      }
      boolean servedHere = dispatcher.serves(subscription.id());
      if (!servedHere || subscription.isPull()) {
        add(Signal.Kind.DUE, subscription.id(), changes.firstDueAt());
      }
      if (!servedHere) {
        add(Signal.Kind.ALARM, subscription.id(), changes.alarmAt());
      }
      if (!servedHere
          && !subscription.isPull()
          && (changes.urged() || !changes.changed().isEmpty())) {
        add(changes.urged() ? Signal.Kind.URGED : Signal.Kind.OUTDATED, subscription.id(), 0);
      }
    }
    if (!unsent.isEmpty()) {
      routine.request();
    }
  }

  @Override
  public void close() {
    routine.close();
  }

  private void add(Signal.Kind kind, long id, long time) {
    if (time != Pending.NEVER) {
      unsent.merge(new Subject(kind, id), time, Math::min);
    }
  }

  private void send() {
    List<Signal> signals = new ArrayList<>();
    synchronized (this) {
      unsent.forEach(
          (subject, time) -> signals.add(new Signal(subject.kind(), subject.id(), time)));
      unsent.clear();
    }
    cluster.announce(signals);
  }

  private record Subject(Signal.Kind kind, long id) {}
}
