package dev.squirrelmq.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.Event;
import dev.squirrelmq.engine.tx.InFlight;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Keeps a {@link SubscriptionDispatcher} for each subscription that this node owns. */
public final class Dispatcher implements Catalog.Listener, InFlight {
  private final Connectors connectors;
  private final DeliveryContext context;
  private final DeliveryBudget budget = DeliveryBudget.forThisHeap();
  private final Map<Long, SubscriptionDispatcher> owned = new ConcurrentHashMap<>();

  /** By app, the subscriptions whose deliveries an open transaction holds back. */
  private final Map<Long, Set<SubscriptionDispatcher>> holding = new ConcurrentHashMap<>();

  /** By app, how many erasures this node has heard of. */
  private final Map<Long, Long> erasures = new ConcurrentHashMap<>();

  private final boolean alone;
  private volatile long ownUntil = System.nanoTime();
  private volatile boolean stopping;

  public Dispatcher(DeliveryContext context, Connectors connectors) {
    this.context = context;
    this.connectors = connectors;
    this.alone = context.store().cluster().isEmpty();
  }

  @Override
  public void changed(Catalog.Change change) {
    change
        .removed()
        .forEach(
            subscription ->
                Optional.ofNullable(owned.remove(subscription.id()))
                    .ifPresent(SubscriptionDispatcher::suspend));
    if (change.after() == null) {
      erasures.remove(requireNonNull(change.before()).id());
    }
    for (SubscriptionRow subscription : change.changed()) {
      AppView app = requireNonNull(change.after());
      SubscriptionDispatcher dispatcher = owned.get(subscription.id());
      if (dispatcher != null) {
        dispatcher.configure(app, subscription);
      } else if (alone && !stopping) {
        owned.put(subscription.id(), newDispatcher(app, subscription));
      }
    }
  }

  /**
   * Lets subscriptions begin attempts until a time on the monotonic clock, when the node's lease
   * may be over.
   */
  public void ownUntil(long nanoTime) {
    ownUntil = nanoTime;
  }

  public boolean mayOwn() {
    return alone || ownUntil - System.nanoTime() > 0;
  }

  /** Starts to serve a subscription that this node has acquired. */
  public void serve(SubscriptionRow acquired) {
    // Changes are applied under the same lock, so the subscription misses none.
    synchronized (context.catalog()) {
      AppView app = context.catalog().app(acquired.appId());
      SubscriptionRow subscription = app == null ? null : app.subscription(acquired.id());
      if (app != null && subscription != null && !stopping) {
        owned
            .computeIfAbsent(subscription.id(), id -> newDispatcher(app, subscription))
            .on(new DispatchEvent.Resumed());
      }
    }
  }

  /** Stops serving a subscription, and tells whether nothing of it is under way any more. */
  public boolean letGo(long subscriptionId) {
    SubscriptionDispatcher dispatcher = owned.get(subscriptionId);
    if (dispatcher != null && !dispatcher.suspend()) {
      return false;
    }
    owned.remove(subscriptionId);
    return true;
  }

  /** Begins nothing more, and tells whether nothing is under way. */
  public boolean stop() {
    stopping = true;
    List.copyOf(owned.keySet()).forEach(this::letGo);
    return owned.isEmpty();
  }

  public boolean serves(long subscriptionId) {
    SubscriptionDispatcher dispatcher = owned.get(subscriptionId);
    return dispatcher != null && dispatcher.isActive();
  }

  /** Looks for work that was stored before, perhaps by an earlier owner. */
  public void takeUp(Counter counter) {
    tell(counter.subscriptionId(), new DispatchEvent.StoredHealthSeen(counter.backingOff()));
    alarmAt(counter.subscriptionId(), 0);
  }

  public void committed(Event.DeliveriesChanged changes) {
    tell(
        changes.subscriptionId(),
        new DispatchEvent.Committed(
            changes.offers(), changes.changed(), changes.dueAt(), changes.urged()));
    alarmAt(changes.subscriptionId(), changes.alarmAt());
  }

  public void dueAt(long subscriptionId, long time) {
    tell(subscriptionId, new DispatchEvent.Due(time));
  }

  public void alarmAt(long subscriptionId, long time) {
    with(subscriptionId, dispatcher -> dispatcher.checkExpiryAt(time));
  }

  /** Drops the deliveries in memory, because another node has changed some of them. */
  public void invalidate(long subscriptionId, boolean probeNow) {
    tell(subscriptionId, new DispatchEvent.Invalidated(probeNow));
  }

  /**
   * After an erasure, drops the app's deliveries in memory, and recalls those that were handed out
   * but are not sent yet. What was not erased is read again.
   */
  public void recall(long appId) {
    owned.values().stream()
        .filter(dispatcher -> dispatcher.appId() == appId)
        .forEach(dispatcher -> dispatcher.on(new DispatchEvent.Invalidated(false)));
    erasures.merge(appId, 1L, Long::sum);
  }

  @Override
  public OptionalInt count(SubscriptionRow subscription) {
    SubscriptionDispatcher dispatcher = owned.get(subscription.id());
    // A subscription that sends nothing needs no owner, but its last attempts may still be open
    // here.
    if (serves(subscription.id()) || subscription.isPull() || subscription.paused()) {
      return OptionalInt.of(dispatcher == null ? 0 : dispatcher.underWay());
    }
    return OptionalInt.empty();
  }

  @Override
  public boolean holdBack(DeliveryKey key) {
    SubscriptionDispatcher dispatcher = owned.get(key.subscriptionId());
    if (dispatcher == null) {
      return true;
    }
    holding.computeIfAbsent(dispatcher.appId(), id -> new HashSet<>()).add(dispatcher);
    return dispatcher.holdBack(key.messageId());
  }

  @Override
  public void transactionEnded(long appId) {
    Set<SubscriptionDispatcher> holders = holding.remove(appId);
    if (holders != null) {
      holders.forEach(dispatcher -> dispatcher.on(new DispatchEvent.TransactionEnded()));
    }
  }

  private SubscriptionDispatcher newDispatcher(AppView app, SubscriptionRow subscription) {
    long appId = app.id();
    return new SubscriptionDispatcher(
        context,
        connectors,
        budget,
        this::mayOwn,
        () -> erasures.getOrDefault(appId, 0L),
        app,
        subscription);
  }

  private void tell(long subscriptionId, DispatchEvent event) {
    with(subscriptionId, dispatcher -> dispatcher.on(event));
  }

  private void with(long subscriptionId, Consumer<SubscriptionDispatcher> action) {
    SubscriptionDispatcher dispatcher = owned.get(subscriptionId);
    if (dispatcher != null) {
      action.accept(dispatcher);
    }
  }
}
