package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.CounterTable;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The counters of one app's subscriptions, as they are with a transaction's changes so far. */
public final class CounterChanges {
  private final CounterTable table;
  private final long appId;
  private final Map<Long, SubscriptionChanges> bySubscription = new HashMap<>();
  private @Nullable Long storedPendingOfOwners;

  CounterChanges(CounterTable table, long appId) {
    this.table = table;
    this.appId = appId;
  }

  /** The figures of some subscriptions, by id. */
  public Map<Long, Counter.Counts> counts(Collection<Long> subscriptionIds) {
    return table.find(subscriptionIds).stream()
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
          table.of(appId).stream()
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
    long stored =
        table.find(List.of(subscriptionId)).stream().mapToLong(Counter::pulledAt).max().orElse(0);
    return Math.max(stored, of(subscriptionId).pulledAt());
  }

  SubscriptionChanges of(long subscriptionId) {
    return bySubscription.computeIfAbsent(subscriptionId, SubscriptionChanges::new);
  }

  /** Writes the counters, and returns an event for each subscription. */
  List<Event> write(AppView app, InFlight inFlight, long now) {
    List<CounterTable.Change> rows = new ArrayList<>();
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
    table.add(rows);
    return events;
  }

  private Counter.Counts withChanges(Counter stored) {
    SubscriptionChanges changes = bySubscription.get(stored.subscriptionId());
    return changes == null ? stored.counts() : stored.counts().plus(changes.counts());
  }

  private static boolean isOwners(AppView app, long subscriptionId) {
    SubscriptionRow subscription = app.subscription(subscriptionId);
    return subscription != null && !Access.isClients(app, subscription);
  }
}
