package dev.squirrelmq.engine.node;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.delivery.Dispatcher;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.Ids;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this node alive in the cluster, and takes and gives up subscriptions so that they spread
 * evenly. Every node works out the same spread from the list of live nodes; the store decides which
 * node owns a subscription.
 */
final class Membership implements Catalog.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);
  private static final Duration HANDOVER_CHECK = Duration.ofMillis(100);

  /** The node stops sending this long before others may take over. */
  private static final Duration SAFETY_MARGIN = Duration.ofSeconds(2);

  private final Store store;
  private final Catalog catalog;
  private final Threads threads;
  private final Cluster cluster;
  private final Ids ids;
  private final Dispatcher dispatcher;
  private final Runnable onRecovery;
  private final RecurringTask task = RecurringTask.every("heartbeat", HEARTBEAT, this::beat);
  private final Set<Long> serving = new HashSet<>();
  private final Set<Long> givingUp = new HashSet<>();
  private volatile long nodeId;
  private volatile List<Cluster.Member> members = List.of();
  private volatile boolean leaving;
  private volatile boolean healthy = true;

  /**
   * {@code onRecovery} runs when subscriptions may have missed work: after an outage or a takeover.
   */
  Membership(
      Store store,
      Catalog catalog,
      Threads threads,
      Cluster cluster,
      Ids ids,
      Dispatcher dispatcher,
      Runnable onRecovery) {
    this.store = store;
    this.catalog = catalog;
    this.threads = threads;
    this.cluster = cluster;
    this.ids = ids;
    this.dispatcher = dispatcher;
    this.onRecovery = onRecovery;
  }

  void start() {
    join();
    beat();
    task.start();
  }

  boolean healthy() {
    return healthy && dispatcher.mayOwn();
  }

  boolean hasPeers() {
    return members.size() > 1;
  }

  long nodeId() {
    return nodeId;
  }

  /** The other live nodes. */
  List<Long> peerIds() {
    return members.stream().map(Cluster.Member::id).filter(id -> id != nodeId).toList();
  }

  /** Whether this node does the work that only one node should do. */
  boolean leads() {
    return members.stream().noneMatch(member -> !member.leaving() && member.id() < nodeId);
  }

  @Override
  public void changed(Catalog.Change change) {
    lookAgain();
  }

  void lookAgain() {
    task.request();
  }

  /** Hands each subscription over as soon as nothing of it is under way. */
  void beginLeaving() {
    leaving = true;
    lookAgain();
  }

  @Override
  public void close() {
    task.close();
    try {
      cluster.leave(nodeId);
      announce();
    } catch (StoreException e) {
      LOG.warn(
          "This node could not sign off; others take over once its lease ends: {}", e.getMessage());
    }
  }

  private void join() {
    nodeId = cluster.join();
    ids.start(nodeId, store.read(tables -> tables.apps().lastId()));
    announce();
  }

  private void beat() {
    try {
      renew();
      rebalance();
      healthy = true;
    } catch (StoreException e) {
      if (healthy) {
        LOG.warn("The store does not answer: {}", e.getMessage());
      }
      healthy = false;
      throw e;
    }
  }

  private void renew() {
    long began = System.nanoTime();
    List<Cluster.Member> live = cluster.heartbeat(nodeId, leaving);
    if (live.stream().noneMatch(member -> member.id() == nodeId)) {
      LOG.warn("This node's lease ran out; it joins anew");
      serving.forEach(dispatcher::letGo);
      givingUp.addAll(serving);
      serving.clear();
      join();
      began = System.nanoTime();
      live = cluster.heartbeat(nodeId, leaving);
    }
    boolean disturbed = !dispatcher.mayOwn() || !live.equals(members);
    members = live;
    dispatcher.ownUntil(began + Cluster.LEASE.minus(SAFETY_MARGIN).toNanos());
    if (disturbed) {
      onRecovery.run();
    }
  }

  private void rebalance() {
    Map<Long, SubscriptionRow> wanted = new HashMap<>();
    for (AppView app : catalog.apps()) {
      app.subscriptions().values().stream()
          .filter(this::belongsHere)
          .forEach(subscription -> wanted.put(subscription.id(), subscription));
    }
    serving.stream().filter(id -> !wanted.containsKey(id)).forEach(givingUp::add);
    serving.removeAll(givingUp);
    acquire(wanted);
    release();
  }

  private void acquire(Map<Long, SubscriptionRow> wanted) {
    List<Long> missing = wanted.keySet().stream().filter(id -> !serving.contains(id)).toList();
    Set<Long> acquired = missing.isEmpty() ? Set.of() : cluster.acquire(nodeId, missing);
    if (!acquired.isEmpty()) {
      acquired.forEach(id -> dispatcher.serve(requireNonNull(wanted.get(id))));
      store.read(tables -> tables.counters().find(acquired)).stream()
          .filter(Counter::isBusy)
          .forEach(dispatcher::takeUp);
      givingUp.removeAll(acquired);
      serving.addAll(acquired);
    }
  }

  private void release() {
    List<Long> idle = givingUp.stream().filter(dispatcher::letGo).toList();
    if (!idle.isEmpty()) {
      cluster.release(nodeId, idle);
      idle.forEach(givingUp::remove);
      announce();
    }
    if (!givingUp.isEmpty()) {
      threads.later(HANDOVER_CHECK, this::lookAgain);
    }
  }

  /** Rendezvous hashing: when a node comes or goes, only its own share moves. */
  private boolean belongsHere(SubscriptionRow subscription) {
    long mine = score(subscription.id(), nodeId);
    return !leaving
        && members.stream()
            .noneMatch(member -> !member.leaving() && score(subscription.id(), member.id()) > mine);
  }

  private static long score(long subscriptionId, long nodeId) {
    return new SplittableRandom(subscriptionId + new SplittableRandom(nodeId).nextLong())
        .nextLong();
  }

  private void announce() {
    cluster.announce(List.of(new Signal(Signal.Kind.NODES, nodeId, 0)));
  }
}
