package dev.squirrelmq.engine.spi.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Subscriptions, deleted ones included. */
public interface SubscriptionTable {
  List<SubscriptionRow> changedSince(long appId, long version);

  Map<Long, String> names(Collection<Long> subscriptionIds);

  /** Adds a subscription with its counter, or replaces it. */
  void put(SubscriptionRow subscription);
}
