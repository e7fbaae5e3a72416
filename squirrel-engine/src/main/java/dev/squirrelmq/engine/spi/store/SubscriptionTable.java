package dev.squirrelmq.engine.spi.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Subscriptions, deleted ones included. */
public interface SubscriptionTable {
  /** The subscriptions that changed after their app's version. Both maps go by the app's id. */
  Map<Long, List<SubscriptionRow>> changedSince(Map<Long, Long> versions);

  Map<Long, String> names(Collection<Long> subscriptionIds);

  /** Adds a subscription with its counter, or replaces it. */
  void put(SubscriptionRow subscription);
}
