package dev.squirrelmq;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Topic patterns, a target and policies, with a backlog of its own.
 *
 * @param secret what signs its pushes
 * @param rejections null unless its target is a queue
 * @param pauseReason why Squirrel paused it; null if it is not paused, or a caller paused it
 * @param graceUntil until when the secret from before the last rotation also signs
 * @param nextRetryAt when the first of the deliveries that have failed is tried again
 */
public record Subscription(
    String name,
    SubscriptionSettings settings,
    String version,
    boolean paused,
    @Nullable String secret,
    Health health,
    @Nullable String lastError,
    @Nullable Rejections rejections,
    Stats stats,
    @Nullable PauseReason pauseReason,
    @Nullable Instant graceUntil,
    @Nullable Instant nextRetryAt)
    implements Resource<SubscriptionSettings> {

  @Override
  public String toString() {
    return "Subscription["
        + name
        + ", "
        + settings
        + ", paused="
        + paused
        + ", "
        + health
        + ", "
        + stats
        + "]";
  }

  /** Why Squirrel paused a subscription. */
  public enum PauseReason {
    /** The key that owns it was deleted. Resuming it delivers to that key's former holder. */
    KEY_DELETED,
    /** Its receiver answered that it is gone. */
    GONE
  }

  /** Whether its messages reach the receiver as they should. */
  public enum Health {
    OK,
    /** It seems down, and gets one probe at a time. */
    BACKING_OFF,
    /**
     * Its queue is also bound to an exchange that a source taps, and so gets messages twice. {@code
     * lastError} names the binding.
     */
    BOUND_TWICE
  }

  /** What the target's queue does with a message that a consumer rejects. */
  public enum Rejections {
    /** It gives the message back to Squirrel, which retries it. */
    RETURNED,
    /** It drops the message, or sends it elsewhere. The trace does not show that. */
    NOT_RETURNED,
    /** The broker does not say. */
    UNKNOWN
  }

  /**
   * Its deliveries in numbers. {@code pending} and {@code dead} are present counts; the others
   * count up from the subscription's start.
   *
   * @param delivered delivered or handed off
   * @param routed deliveries that it was given
   * @param failed failed attempts
   */
  public record Stats(
      long pending,
      long dead,
      long delivered,
      long routed,
      long failed,
      @Nullable Instant oldestPendingAt) {}
}
