package dev.squirrelmq.engine.spi.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One row for each subscription, written with the deliveries that it counts. */
public interface CounterTable {
  List<Counter> find(Collection<Long> subscriptionIds);

  List<Counter> of(long appId);

  /** Those for which {@link Counter#isBusy} holds. */
  List<Counter> busy();

  /**
   * The subscriptions that got work for another node since a time, in case it missed the signal.
   */
  List<Long> touchedSince(long time);

  /** The app of each subscription that has unscreened deliveries, by the subscription's id. */
  Map<Long, Long> withUnscreened();

  /** Since when the oldest pending message of each subscription has been owed. */
  Map<Long, Long> oldestPending(Collection<Long> subscriptionIds);

  /** The same for one subscription, without Squirrel's own events. */
  Optional<Long> oldestPendingExceptEvents(long subscriptionId);

  void add(List<Change> changes);

  /** Whether the subscription's backlog must still be adapted to a change of its settings. */
  boolean needsFollowUp(long subscriptionId);

  void setNeedsFollowUp(long subscriptionId, boolean needed);

  /** What to add to a counter, and what to set in it; null leaves a field alone. */
  record Change(
      long subscriptionId,
      Counter.Counts counts,
      @Nullable Boolean backingOff,
      @Nullable String lastError,
      @Nullable Long pulledAt,
      @Nullable Long touchedAt) {}
}
