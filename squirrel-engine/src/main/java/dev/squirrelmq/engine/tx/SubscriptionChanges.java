package dev.squirrelmq.engine.tx;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.engine.spi.store.AttemptRow;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.CounterTable;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects what a transaction does to one subscription, for its counter and for its event. */
public final class SubscriptionChanges {
  private final long subscriptionId;
  private final Map<Long, Offer> offers = new LinkedHashMap<>();
  private final List<Offer> leasedOffers = new ArrayList<>();
  private final List<Long> changed = new ArrayList<>();
  private final List<Offer> toScreen = new ArrayList<>();
  private boolean moreToScreen;
  private long pending;
  private long dead;
  private long delivered;
  private long routed;
  private long failed;
  private long unscreened;
  private long died;
  private long dueAt = Pending.NEVER;
  private long alarmAt = Pending.NEVER;
  private boolean urged;
  private @Nullable Boolean backingOff;
  private @Nullable String lastError;
  private @Nullable Long pulledAt;

  SubscriptionChanges(long subscriptionId) {
    this.subscriptionId = subscriptionId;
  }

  Counter.Counts counts() {
    return new Counter.Counts(pending, dead, delivered, routed, failed, unscreened, died);
  }

  /** The time until which this transaction knows a consumer to be present, or 0. */
  public long pulledAt() {
    return pulledAt == null ? 0 : pulledAt;
  }

  /**
   * Has an unscreened delivery screened after the commit.
   *
   * @param message given if it is in memory
   */
  public void screen(Pending delivery, @Nullable WholeMessage message) {
    if (message == null) {
      moreToScreen = true;
    } else {
      toScreen.add(new Offer(delivery, message));
    }
  }

  public void urge() {
    urged = true;
  }

  public void alarmNoLaterThan(long time) {
    alarmAt = Math.min(alarmAt, time);
  }

  public void setBackingOff(boolean value) {
    backingOff = value;
  }

  public void setLastError(String error) {
    lastError = error;
  }

  /** Keeps an error of an erased message from being stored as the subscription's latest. */
  public void eraseError(String error) {
    if (error.equals(lastError)) {
      lastError = AttemptRow.ERASED;
    }
  }

  public void setPulledAt(long time) {
    pulledAt = time;
  }

  public void countFailure(String error) {
    failed++;
    lastError = error;
  }

  public void countRouted() {
    routed++;
  }

  /** Counts deliveries into a state, or out of it if {@code number} is negative. */
  public void count(DeliveryState state, long number) {
    switch (state) {
      case PENDING -> pending += number;
      case DEAD -> {
        dead += number;
        died += Math.max(number, 0);
      }
      case DELIVERED, HANDED_OFF -> delivered += number;
      case DISCARDED -> {}
    }
  }

  /** Notes a pending delivery's change; a null stands for no row. */
  void record(
      long messageId,
      @Nullable Pending before,
      @Nullable Pending after,
      @Nullable WholeMessage message) {
    unscreened += unscreened(after) - unscreened(before);
    if (before != null && offers.remove(messageId) == null && before.dueAt() != Pending.NEVER) {
      changed.add(messageId);
    }
    if (after != null) {
      alarmNoLaterThan(after.alarmAt());
      if (message != null && after.dueAt() == 0) {
        offers.put(messageId, new Offer(after, message));
      } else {
        dueAt = Math.min(dueAt, after.dueAt());
      }
    }
  }

  private static int unscreened(@Nullable Pending delivery) {
    return delivery != null && delivery.isUnscreened() ? 1 : 0;
  }

  void recordLease(Pending before, Pending leased) {
    Offer offer = offers.get(leased.key().messageId());
    if (offer != null) {
      leasedOffers.add(offer);
    }
    record(leased.key().messageId(), before, leased, null);
  }

  private boolean makesWork() {
    return !offers.isEmpty() || dueAt != Pending.NEVER || alarmAt != Pending.NEVER;
  }

  boolean changesCounter() {
    return !counts().equals(Counter.Counts.ZERO)
        || makesWork()
        || backingOff != null
        || lastError != null
        || pulledAt != null;
  }

  Event toEvent(long appId) {
    return new Event.DeliveriesChanged(
        appId,
        subscriptionId,
        counts(),
        offers.values(),
        leasedOffers,
        changed,
        dueAt,
        alarmAt,
        urged);
  }

  Optional<Event> screeningEvent(long appId) {
    return moreToScreen || !toScreen.isEmpty()
        ? Optional.of(new Event.ScreeningDue(appId, subscriptionId, toScreen, moreToScreen))
        : Optional.empty();
  }

  CounterTable.Change counterChange(boolean servedElsewhere, long now) {
    return new CounterTable.Change(
        subscriptionId,
        counts(),
        backingOff,
        lastError,
        pulledAt,
        servedElsewhere && makesWork() ? now : null);
  }
}
