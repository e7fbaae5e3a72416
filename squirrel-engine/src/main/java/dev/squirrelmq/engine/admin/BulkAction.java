package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.engine.rules.Transitions;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.SubscriptionChanges;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that an operator does to the selected deliveries of a subscription. */
interface BulkAction {
  /** The messages that it may apply to. */
  List<Long> candidates(Tables tables, SubscriptionRow subscription, IdRange range);

  boolean appliesTo(Case delivery);

  void apply(Transitions transitions, Case delivery);

  /** Its name in the audit trail; null if it only completes a change that has its own entry. */
  @Nullable String name();

  /** What the audit trail says of it beside the selection. */
  default Map<String, Object> options() {
    return Map.of();
  }

  default boolean newestFirst() {
    return false;
  }

  /** Whether each delivery that it applies to becomes pending. */
  default boolean growsBacklog() {
    return false;
  }

  default boolean needsMessages() {
    return false;
  }

  /** Leaves out the chosen cases that expressions rule out. It runs outside any transaction. */
  default void narrow(CallerScope scope, Map<Long, Case> chosen) {}

  default void afterChunk(AppTransaction tx, Collection<Case> applied) {}

  /** Runs once after the last chunk. */
  default void conclude(SubscriptionChanges changes) {}

  /** What there is of one message for the subscription. */
  record Case(
      @Nullable Pending pending, @Nullable Finished finished, @Nullable StoredMessage message) {
    String lastError() {
      String error =
          pending != null ? pending.lastError() : finished != null ? finished.lastError() : null;
      return error == null ? "" : error;
    }

    /** Since when it has been as it is: pending, finished, or due and never routed here. */
    long since() {
      if (pending != null) {
        return pending.owedSince();
      }
      return finished != null ? finished.finishedAt() : requireNonNull(message).deliverAt();
    }
  }

  /** An action for dead letters. */
  interface ForDead extends BulkAction {
    void apply(Transitions transitions, Finished dead);

    @Override
    default void apply(Transitions transitions, Case delivery) {
      apply(transitions, requireNonNull(delivery.finished()));
    }

    @Override
    default List<Long> candidates(Tables tables, SubscriptionRow subscription, IdRange range) {
      return tables.finished().ids(subscription.id(), DeliveryState.DEAD, range);
    }

    @Override
    default boolean appliesTo(Case delivery) {
      return delivery.finished() != null && delivery.finished().state() == DeliveryState.DEAD;
    }
  }

  record Redrive() implements ForDead {
    @Override
    public String name() {
      return "redrive";
    }

    @Override
    public void apply(Transitions transitions, Finished dead) {
      transitions.reopen(dead);
    }

    @Override
    public boolean growsBacklog() {
      return true;
    }
  }

  record DiscardDead() implements ForDead {
    @Override
    public String name() {
      return "discard";
    }

    @Override
    public Map<String, Object> options() {
      return Map.of("state", "dead");
    }

    @Override
    public void apply(Transitions transitions, Finished dead) {
      transitions.discard(dead, null);
    }
  }

  /** Makes dead letters let go of their order keys. */
  record Unblock() implements ForDead {
    @Override
    public @Nullable String name() {
      return null;
    }

    @Override
    public void apply(Transitions transitions, Finished dead) {
      transitions.releaseKey(dead.key(), dead.orderKey());
    }
  }

  record DiscardPending() implements BulkAction {
    @Override
    public String name() {
      return "discard";
    }

    @Override
    public Map<String, Object> options() {
      return Map.of("state", "pending");
    }

    @Override
    public List<Long> candidates(Tables tables, SubscriptionRow subscription, IdRange range) {
      return tables.pending().ids(subscription.id(), range);
    }

    @Override
    public boolean appliesTo(Case delivery) {
      return delivery.pending() != null;
    }

    @Override
    public void apply(Transitions transitions, Case delivery) {
      transitions.discard(requireNonNull(delivery.pending()), null);
    }

    /** Discarding the first in line lets the next one go, before its own chunk is reached. */
    @Override
    public boolean newestFirst() {
      return true;
    }
  }

  record RetryNow() implements BulkAction {
    private static final Set<Pending.Stage> WAITING =
        Set.of(Pending.Stage.RETRY, Pending.Stage.OUTAGE, Pending.Stage.AWAITING_RECEIPT);

    @Override
    public String name() {
      return "retry-now";
    }

    @Override
    public List<Long> candidates(Tables tables, SubscriptionRow subscription, IdRange range) {
      return tables.pending().inStages(subscription.id(), WAITING, range).stream()
          .map(delivery -> delivery.key().messageId())
          .toList();
    }

    @Override
    public boolean appliesTo(Case delivery) {
      return delivery.pending() != null && WAITING.contains(delivery.pending().stage());
    }

    @Override
    public void apply(Transitions transitions, Case delivery) {
      transitions.tx().setPending(requireNonNull(delivery.pending()).asReady());
    }

    @Override
    public void conclude(SubscriptionChanges changes) {
      changes.urge();
    }
  }
}
