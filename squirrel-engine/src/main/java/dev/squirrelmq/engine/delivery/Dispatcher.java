package dev.squirrelmq.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.Event;
import dev.squirrelmq.engine.tx.InFlight;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The lanes of the subscriptions that this node owns. */
public final class Dispatcher implements Catalog.Listener, InFlight {
  private final Targets targets;
  private final DeliveryContext core;
  private final Budget budget = Budget.forThisHeap();
  private final Map<Long, Lane> lanes = new ConcurrentHashMap<>();
  private final boolean alone;
  private volatile long ownUntil = System.nanoTime();
  private volatile boolean stopping;

  public Dispatcher(Targets targets) {
    this.targets = targets;
    this.core = targets.core();
    this.alone = core.store().cluster().isEmpty();
  }

  @Override
  public void changed(Catalog.Change change) {
    change
        .removed()
        .forEach(
            subscription ->
                Optional.ofNullable(lanes.remove(subscription.id())).ifPresent(Lane::suspend));
    for (SubscriptionRow subscription : change.changed()) {
      AppView app = requireNonNull(change.after());
      Lane lane = lanes.get(subscription.id());
      if (lane != null) {
        lane.configure(app, subscription);
      } else if (alone && !stopping) {
        lanes.put(subscription.id(), newLane(app, subscription));
      }
    }
  }

  /**
   * Lets lanes begin attempts until a time on the monotonic clock, when the node's lease may be
   * over.
   */
  public void ownUntil(long nanoTime) {
    ownUntil = nanoTime;
  }

  public boolean mayOwn() {
    return alone || ownUntil - System.nanoTime() > 0;
  }

  /** Starts to serve a subscription that this node has acquired. */
  public void serve(SubscriptionRow acquired) {
    // Changes are applied under the same lock, so the lane misses none.
    synchronized (core.catalog()) {
      AppView app = core.catalog().app(acquired.appId());
      SubscriptionRow subscription = app == null ? null : app.subscription(acquired.id());
      if (app != null && subscription != null && !stopping) {
        lanes.computeIfAbsent(subscription.id(), id -> newLane(app, subscription)).resume();
      }
    }
  }

  /** Stops serving a subscription, and tells whether nothing of it is under way any more. */
  public boolean letGo(long subscriptionId) {
    Lane lane = lanes.get(subscriptionId);
    if (lane != null && !lane.suspend()) {
      return false;
    }
    lanes.remove(subscriptionId);
    return true;
  }

  /** Begins nothing more, and tells whether nothing is under way. */
  public boolean stop() {
    stopping = true;
    List.copyOf(lanes.keySet()).forEach(this::letGo);
    return lanes.isEmpty();
  }

  public boolean serves(long subscriptionId) {
    Lane lane = lanes.get(subscriptionId);
    return lane != null && lane.underWay().isPresent();
  }

  public void takeUp(Counter counter) {
    with(counter.subscriptionId(), lane -> lane.takeUp(counter));
  }

  public void committed(Event.DeliveriesChanged changes) {
    with(changes.subscriptionId(), lane -> lane.committed(changes));
  }

  public void dueAt(long subscriptionId, long time) {
    with(subscriptionId, lane -> lane.dueAt(time));
  }

  public void alarmAt(long subscriptionId, long time) {
    with(subscriptionId, lane -> lane.alarmAt(time));
  }

  public void rethink(long subscriptionId, boolean probeNow) {
    with(subscriptionId, lane -> lane.rethink(probeNow));
  }

  @Override
  public OptionalInt count(SubscriptionRow subscription) {
    Lane lane = lanes.get(subscription.id());
    OptionalInt known = lane == null ? OptionalInt.empty() : lane.underWay();
    return known.isEmpty() && (subscription.isPull() || subscription.paused())
        ? OptionalInt.of(0)
        : known;
  }

  @Override
  public boolean holdBack(DeliveryKey key) {
    Lane lane = lanes.get(key.subscriptionId());
    return lane == null || lane.holdBack(key.messageId());
  }

  @Override
  public void transactionEnded(long appId) {}

  private Lane newLane(AppView app, SubscriptionRow subscription) {
    return new Lane(targets, budget, this::mayOwn, app, subscription);
  }

  private void with(long subscriptionId, Consumer<Lane> action) {
    Lane lane = lanes.get(subscriptionId);
    if (lane != null) {
      action.accept(lane);
    }
  }
}
