package dev.squirrelmq.engine.tx;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.CounterTable;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The counters of one app's subscriptions, as they are with a transaction's changes so far. */
public final class CounterChanges {
  private final CounterTable table;
  private final long appId;
  private final Map<Long, SubscriptionChanges> bySubscription = new HashMap<>();
  private final Map<Long, Optional<Counter>> stored = new HashMap<>();
  private final Set<Long> expected = new HashSet<>();
  private boolean expectsAll;
  private @Nullable Long storedPendingOfOwners;

  CounterChanges(CounterTable table, long appId) {
    this.table = table;
    this.appId = appId;
  }

  /** Adds counters to the next read, so that one statement reads those of many apps. */
  void expect(Collection<Long> subscriptionIds) {
    expected.addAll(subscriptionIds);
  }

  /** Adds all of the app's counters to the next read. */
  public void expectAll(AppView app) {
    if (!expectsAll) {
      expectsAll = true;
      expect(subscriptionIds(app));
    }
  }

  /** The figures of some subscriptions, by id. */
  public Map<Long, Counter.Counts> counts(Collection<Long> subscriptionIds) {
    return find(subscriptionIds)
        .collect(Collectors.toMap(Counter::subscriptionId, this::withChanges));
  }

  /** The sum over all of the app's subscriptions. */
  public Counter.Counts total() {
    return table.of(appId).stream()
        .map(this::withChanges)
        .reduce(Counter.Counts.ZERO, Counter.Counts::plus);
  }

  /** The pending deliveries of the subscriptions that no client key owns. It reads only once. */
  public long pendingOfOwners(AppView app) {
    if (storedPendingOfOwners == null) {
      storedPendingOfOwners =
          find(subscriptionIds(app))
              .filter(counter -> isOwners(app, counter.subscriptionId()))
              .mapToLong(counter -> counter.counts().pending())
              .sum();
    }
    return storedPendingOfOwners
        + bySubscription.entrySet().stream()
            .filter(changes -> isOwners(app, changes.getKey()))
            .mapToLong(changes -> changes.getValue().counts().pending())
            .sum();
  }

  /** The time until which a subscription is known to have a consumer. */
  public long pulledAt(long subscriptionId) {
    long before = find(List.of(subscriptionId)).mapToLong(Counter::pulledAt).max().orElse(0);
    return Math.max(before, of(subscriptionId).pulledAt());
  }

  SubscriptionChanges of(long subscriptionId) {
    return bySubscription.computeIfAbsent(subscriptionId, SubscriptionChanges::new);
  }

  /** The subscriptions whose figures this transaction has changed. */
  List<Long> changedSubscriptions() {
    return bySubscription.entrySet().stream()
        .filter(changes -> !changes.getValue().counts().equals(Counter.Counts.ZERO))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Reads the expected counters of several apps with one statement. */
  static void readExpected(List<CounterChanges> apps) {
    Map<Long, CounterChanges> unread = new HashMap<>();
    for (CounterChanges app : apps) {
      for (long id : app.expected) {
        if (app.stored.putIfAbsent(id, Optional.empty()) == null) {
          unread.put(id, app);
        }
      }
      app.expected.clear();
    }
    if (!unread.isEmpty()) {
      for (Counter counter : apps.get(0).table.find(unread.keySet())) {
        long id = counter.subscriptionId();
        requireNonNull(unread.get(id)).stored.put(id, Optional.of(counter));
      }
    }
  }

  /** Hands over the changes, and returns an event for each subscription. */
  List<Event> drainTo(List<CounterTable.Change> rows, AppView app, InFlight inFlight, long now) {
    List<Event> events = new ArrayList<>();
    bySubscription.forEach(
        (id, changes) -> {
          if (changes.changesCounter()) {
            SubscriptionRow subscription = app.subscription(id);
            boolean servedElsewhere =
                subscription != null
                    && (subscription.isPull() || inFlight.count(subscription).isEmpty());
            rows.add(changes.counterChange(servedElsewhere, now));
          }
          events.add(changes.toEvent(appId));
          changes.screeningEvent(appId).ifPresent(events::add);
        });
    return events;
  }

  /** The stored counters do not change before the write phase, so each is read once. */
  private Stream<Counter> find(Collection<Long> subscriptionIds) {
    expect(subscriptionIds);
    readExpected(List.of(this));
    return subscriptionIds.stream().flatMap(id -> requireNonNull(stored.get(id)).stream());
  }

  private static List<Long> subscriptionIds(AppView app) {
    return app.subscriptions().values().stream().map(SubscriptionRow::id).toList();
  }

  private Counter.Counts withChanges(Counter counter) {
    SubscriptionChanges changes = bySubscription.get(counter.subscriptionId());
    return changes == null ? counter.counts() : counter.counts().plus(changes.counts());
  }

  private static boolean isOwners(AppView app, long subscriptionId) {
    SubscriptionRow subscription = app.subscription(subscriptionId);
    return subscription != null && !Access.isClients(app, subscription);
  }
}
