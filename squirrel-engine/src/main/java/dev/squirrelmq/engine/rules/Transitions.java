package dev.squirrelmq.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.store.AttemptRow;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.SubscriptionChanges;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The changes of state that a subscription's deliveries can go through. Each commits together with
 * its attempt, its counters, the release of its order key and its dead-letter copy.
 */
public record Transitions(AppTransaction tx, SubscriptionRow subscription) {
  private static final double JITTER = 0.2;
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

  /**
   * Makes a delivery pending, behind the others of its order key. If the subscription or its key
   * has expressions, the delivery is unscreened until {@link #admit}, {@link #drop} or {@link
   * #reject}.
   *
   * @param message given if it is in memory, so that the delivery can be sent without a read
   */
  public void open(Pending delivery, @Nullable WholeMessage message) {
    boolean hasExpressions = !Pipeline.of(tx.app(), subscription).isEmpty();
    Pending opened = hasExpressions ? delivery.asUnscreened() : delivery;
    if (delivery.orderKey() == null) {
      tx.setPending(delivery.key(), opened, message);
    } else {
      new OrderKeyQueues(tx).join(opened, message);
    }
    if (hasExpressions) {
      changes().screen(opened, message);
    } else {
      addToBacklog(opened);
    }
  }

  /**
   * Lets an unscreened delivery be handed out.
   *
   * @param transformed the message as the target is to get it, if the expressions gave one
   */
  void admit(Pending unscreened, @Nullable WholeMessage transformed) {
    Pending delivery = unscreened.asScreened(transformed == null ? 0 : transformed.head().weight());
    // A pull evaluates again, so that no node keeps the result of an outdated expression.
    tx.setPending(delivery.key(), delivery, subscription.isPull() ? null : transformed);
    addToBacklog(delivery);
  }

  /** Ends an unscreened delivery that a filter does not let through. A new one leaves no trace. */
  void drop(Pending unscreened) {
    if (unscreened.tries().isFirstTurn()) {
      tx.setPending(unscreened.key(), null, null);
      releaseKey(unscreened.key(), unscreened.orderKey());
    } else {
      discard(unscreened, Trace.Leg.FILTER);
    }
  }

  /** Ends an unscreened delivery on whose message an expression has failed. */
  void reject(Pending unscreened, String error) {
    addToBacklog(unscreened);
    Outcome.Failed failure = new Outcome.Failed(Outcome.Kind.REJECTED, error);
    Pending failed =
        recordFailure(unscreened, new Settlement.Timing(tx.now(), 0), failure, tx.now());
    // An expression's error may quote the body, which no event may hold.
    kill(failed, DeadReason.REJECTED, "a filter or a transform failed on the message");
  }

  private void addToBacklog(Pending delivery) {
    if (delivery.tries().isFirstTurn()) {
      changes().countRouted();
    }
    if (subscription.settings().maxBacklog() != null) {
      tx.deferred().grownBacklogs().add(subscription.id());
    }
  }

  /** Gives a finished delivery a fresh set of attempts and no time to live. */
  public void reopen(Finished delivery) {
    if (delivery.success() != null) {
      tx.addAttempt(delivery.success());
    }
    if (delivery.state() == DeliveryState.DEAD) {
      changes().count(DeliveryState.DEAD, -1);
    }
    tx.finished().set(delivery.key(), null);
    open(
        Pending.ready(
            delivery.key(),
            delivery.tries().afresh(),
            tx.now(),
            Pending.NEVER,
            delivery.orderKey(),
            delivery.weight()),
        null);
  }

  /** Makes a finished delivery pending again, so that a late outcome can be applied. */
  Pending undo(Finished delivery) {
    changes().count(delivery.state(), -1);
    tx.finished().set(delivery.key(), null);
    Pending pending = delivery.asPending();
    tx.setPending(pending);
    return pending;
  }

  void succeed(Pending delivery, DeliveryState state, AttemptRow attempt) {
    finish(Finished.succeeded(delivery, state, attempt, tx.now()));
    releaseKey(delivery.key(), delivery.orderKey());
  }

  /**
   * Records a failed attempt, and makes the delivery wait for a retry or die.
   *
   * @param delay replaces the policy's wait
   */
  void fail(
      Pending delivery,
      Settlement.Timing timing,
      Outcome.Failed failure,
      @Nullable Duration delay) {
    int attempts = delivery.tries().attempts() + 1;
    long wait = delay != null ? delay.toMillis() : waitAfter(attempts, failure.retryAfter());
    Pending failed = recordFailure(delivery, timing, failure, tx.now() + wait);
    if (failure.kind() == Outcome.Kind.REJECTED) {
      kill(failed, DeadReason.REJECTED);
    } else if (attempts >= subscription.settings().retry().maxAttempts()) {
      kill(failed, DeadReason.EXHAUSTED);
    } else {
      tx.setPending(failed);
    }
  }

  private Pending recordFailure(
      Pending delivery, Settlement.Timing timing, Outcome.Failed failure, long retryAt) {
    AttemptRow attempt = timing.failure(delivery.key(), delivery.tries().turn(), failure);
    String error = requireNonNull(attempt.error());
    tx.addAttempt(attempt);
    changes().countFailure(error);
    Pending.Stage stage =
        failure.kind() == Outcome.Kind.DOWN ? Pending.Stage.OUTAGE : Pending.Stage.RETRY;
    return delivery.afterFailure(stage, retryAt, error);
  }

  /** Whether this transaction is full of dead-letter copies, so that further deaths should wait. */
  public boolean hasKilledEnough() {
    return subscription.settings().deadLetterTopic() != null && new DeadLetters(tx).isFull();
  }

  public void kill(Pending delivery, DeadReason reason) {
    kill(
        delivery,
        reason,
        switch (reason) {
          case EXHAUSTED, REJECTED -> delivery.lastError();
          case EXPIRED -> "the time to live ran out";
          case OVERFLOW -> "the backlog passed maxBacklog";
        });
  }

  private void kill(Pending delivery, DeadReason reason, @Nullable String errorInEvent) {
    new Alerts(tx).died(delivery, errorInEvent);
    Finished dead = Finished.dead(delivery, reason, tx.now());
    finish(dead);
    if (!holdsKey(dead)) {
      releaseKey(delivery.key(), delivery.orderKey());
    }
    if (subscription.settings().deadLetterTopic() != null) {
      new DeadLetters(tx).forward(subscription, dead, holdsKey(dead));
    }
  }

  public void discard(Pending delivery, @Nullable String reason) {
    finish(Finished.discarded(delivery, reason, tx.now()));
    releaseKey(delivery.key(), delivery.orderKey());
  }

  public void discard(Finished dead, @Nullable String reason) {
    changes().count(DeliveryState.DEAD, -1);
    tx.finished().set(dead.key(), dead.asDiscarded(reason, tx.now()));
    releaseKey(dead.key(), dead.orderKey());
  }

  /** Lets the next delivery of the order key go, if this delivery was the first. */
  public void releaseKey(DeliveryKey delivery, @Nullable String orderKey) {
    if (orderKey != null) {
      new OrderKeyQueues(tx).leave(delivery, orderKey);
    }
  }

  private boolean holdsKey(Finished dead) {
    return dead.orderKey() != null
        && subscription.settings().onDead() == SubscriptionSettings.OnDead.BLOCK
        && (dead.deadReason() == DeadReason.EXHAUSTED || dead.deadReason() == DeadReason.REJECTED);
  }

  private void finish(Finished delivery) {
    tx.setPending(delivery.key(), null, null);
    tx.finished().set(delivery.key(), delivery);
    changes().count(delivery.state(), 1);
  }

  private long waitAfter(int attempts, @Nullable Duration asked) {
    long byPolicy = subscription.settings().retry().delayAfter(attempts).toMillis();
    long jitter = (long) ((double) byPolicy * JITTER * ThreadLocalRandom.current().nextDouble());
    long least =
        asked == null ? 0 : Collections.min(List.of(asked, LONGEST_RETRY_AFTER)).toMillis();
    return Math.max(byPolicy + jitter, least);
  }

  private SubscriptionChanges changes() {
    return tx.changes(subscription.id());
  }
}
