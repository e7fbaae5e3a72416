package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.DeliveryState;
import org.jspecify.annotations.Nullable;

/**
 * A delivery that is no longer pending.
 *
 * @param success the attempt that succeeded, kept here so that the usual case writes one row
 * @param pinned whether it keeps its message from retention
 * @param discardReason the name of the setting that discarded it
 */
public record Finished(
    DeliveryKey key,
    DeliveryState state,
    @Nullable DeadReason deadReason,
    long finishedAt,
    Tries tries,
    @Nullable AttemptRow success,
    @Nullable String orderKey,
    int weight,
    @Nullable String lastError,
    boolean pinned,
    @Nullable String discardReason)
    implements Keyed<DeliveryKey> {

  public static Finished succeeded(
      Pending delivery, DeliveryState state, AttemptRow success, long now) {
    return new Finished(
        delivery.key(),
        state,
        null,
        now,
        delivery.tries().counted(),
        success,
        delivery.orderKey(),
        delivery.weight(),
        delivery.lastError(),
        false,
        null);
  }

  public static Finished dead(Pending delivery, DeadReason reason, long now) {
    return new Finished(
        delivery.key(),
        DeliveryState.DEAD,
        reason,
        now,
        delivery.tries(),
        null,
        delivery.orderKey(),
        delivery.weight(),
        delivery.lastError(),
        true,
        null);
  }

  public static Finished discarded(Pending delivery, @Nullable String reason, long now) {
    return new Finished(
        delivery.key(),
        DeliveryState.DISCARDED,
        null,
        now,
        delivery.tries(),
        null,
        delivery.orderKey(),
        delivery.weight(),
        delivery.lastError(),
        false,
        reason);
  }

  public Finished asDiscarded(@Nullable String reason, long now) {
    return new Finished(
        key,
        DeliveryState.DISCARDED,
        null,
        now,
        tries,
        success,
        orderKey,
        weight,
        lastError,
        false,
        reason);
  }

  /**
   * Without its error's text. Unless it is delivered, its turn ends too, so that no late outcome or
   * receipt can store a reply or make it pending again.
   */
  public Finished asErased() {
    int nextTurn = tries.turn() + 1;
    return new Finished(
        key,
        state,
        deadReason,
        finishedAt,
        state == DeliveryState.DELIVERED ? tries : new Tries(tries.attempts(), nextTurn, nextTurn),
        success,
        orderKey,
        weight,
        lastError == null ? null : AttemptRow.ERASED,
        pinned,
        discardReason);
  }

  public Finished unpinned() {
    return new Finished(
        key,
        state,
        deadReason,
        finishedAt,
        tries,
        success,
        orderKey,
        weight,
        lastError,
        false,
        discardReason);
  }

  /** The delivery as it was before its last attempt ended, without a time to live. */
  public Pending asPending() {
    Tries before =
        success == null ? tries : new Tries(tries.attempts() - 1, tries.turn(), tries.firstTurn());
    long startedAt = success == null ? finishedAt : success.startedAt();
    return new Pending(
        key,
        Pending.Stage.READY,
        0,
        finishedAt,
        Pending.NEVER,
        before,
        startedAt,
        orderKey,
        0,
        weight,
        lastError);
  }
}
