package dev.squirrelmq.engine.spi.store;

import org.jspecify.annotations.Nullable;

/**
 * A delivery that is not finished. A push in flight is stored as ready, and only the node that
 * sends it knows more. So after a crash, the next node sends it again.
 *
 * @param until when its retry is due or its lease ends, or {@link #UNSCREENED}
 * @param owedSince when its message fell due, or it was redriven or replayed
 * @param startedAt when it was leased or handed to a broker
 * @param sequence its place in line under its order key
 * @param weight see {@link StoredMessage#weight}
 */
public record Pending(
    DeliveryKey key,
    Stage stage,
    long until,
    long owedSince,
    long expiresAt,
    Tries tries,
    long startedAt,
    @Nullable String orderKey,
    long sequence,
    int weight,
    @Nullable String lastError)
    implements Keyed<DeliveryKey> {

  public static final long NEVER = Long.MAX_VALUE;

  /** Stands in place of a time while a ready or blocked delivery waits for its expressions. */
  public static final long UNSCREENED = -1;

  /** What a pending delivery waits for. */
  public enum Stage {
    READY,
    RETRY,
    /** A retry because the receiver was down. It goes as soon as the receiver is back. */
    OUTAGE,
    /** An earlier delivery with the same order key. */
    BLOCKED,
    LEASED,
    /** With a broker, until a consumer settles it. */
    AWAITING_RECEIPT
  }

  public static Pending ready(
      DeliveryKey key,
      Tries tries,
      long owedSince,
      long expiresAt,
      @Nullable String orderKey,
      int weight) {
    return new Pending(
        key, Stage.READY, 0, owedSince, expiresAt, tries, 0, orderKey, 0, weight, null);
  }

  /**
   * When it may be handed out. Ready ones are due at 0, so that they go in the order of their ids
   * and a clock that steps back cannot hold them.
   */
  public long dueAt() {
    if (isUnscreened()) {
      return NEVER;
    }
    return switch (stage) {
      case READY -> 0;
      case RETRY, OUTAGE -> until;
      case BLOCKED, LEASED, AWAITING_RECEIPT -> NEVER;
    };
  }

  /** When its lease or its time to live runs out. */
  public long alarmAt() {
    if (isUnscreened()) {
      return NEVER;
    }
    return switch (stage) {
      case LEASED -> until;
      case AWAITING_RECEIPT -> NEVER;
      case READY, RETRY, OUTAGE, BLOCKED -> expiresAt;
    };
  }

  /**
   * Whether its subscription's filter and transform are still to be evaluated. Until then it keeps
   * its place under its order key, but is neither handed out nor expires.
   */
  public boolean isUnscreened() {
    return until == UNSCREENED;
  }

  /** For one that is ready or blocked. */
  public Pending asUnscreened() {
    return with(UNSCREENED, weight);
  }

  /** Let through by its expressions. Its weight now also covers the transformed body. */
  public Pending asScreened(int transformedWeight) {
    return with(0, Math.max(weight, transformedWeight));
  }

  private Pending with(long newUntil, int newWeight) {
    return new Pending(
        key, stage, newUntil, owedSince, expiresAt, tries, startedAt, orderKey, sequence, newWeight,
        lastError);
  }

  public boolean isHandedOut() {
    return stage == Stage.LEASED || stage == Stage.AWAITING_RECEIPT;
  }

  public boolean awaitsRetry() {
    return stage == Stage.RETRY || stage == Stage.OUTAGE;
  }

  public Pending asReady() {
    return readyWith(isHandedOut() ? tries.nextTurn() : tries);
  }

  /** Handed back. The turn ends even if the hand-off to a broker is not on record yet. */
  public Pending asReleased() {
    return readyWith(tries.nextTurn());
  }

  private Pending readyWith(Tries next) {
    return new Pending(
        key,
        Stage.READY,
        isUnscreened() ? UNSCREENED : 0,
        owedSince,
        expiresAt,
        next,
        startedAt,
        orderKey,
        sequence,
        weight,
        lastError);
  }

  public Pending asBlocked(long place) {
    return new Pending(
        key,
        Stage.BLOCKED,
        isUnscreened() ? UNSCREENED : 0,
        owedSince,
        expiresAt,
        tries,
        startedAt,
        orderKey,
        place,
        weight,
        lastError);
  }

  public Pending asHandedOut(Stage how, long since, long leaseEnd) {
    return new Pending(
        key, how, leaseEnd, owedSince, expiresAt, tries, since, orderKey, sequence, weight,
        lastError);
  }

  public Pending afterFailure(Stage waiting, long retryAt, String error) {
    return new Pending(
        key,
        waiting,
        retryAt,
        owedSince,
        expiresAt,
        tries.counted().nextTurn(),
        startedAt,
        orderKey,
        sequence,
        weight,
        error);
  }
}
