package dev.squirrelmq;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message's life: what was published, by whom, and every attempt to deliver it.
 *
 * @param erased whether its body, headers, replies and error texts have been erased
 */
public record Trace(
    String id,
    String topic,
    MessageState state,
    Instant publishedAt,
    String publishedBy,
    Instant deliverAt,
    String contentType,
    int size,
    @Nullable String tenant,
    @Nullable String orderKey,
    @Nullable String idempotencyKey,
    Map<String, String> headers,
    List<Leg> deliveries,
    boolean erased,
    @Nullable Duration ttl,
    @Nullable String cancelledBy) {

  /**
   * The message's way to one subscription.
   *
   * @param discardReason the name of the setting that discarded it; null if a call did
   * @param blockedBy the id of the message that holds its order key, while it waits for that key
   */
  public record Leg(
      String subscription,
      DeliveryState state,
      @Nullable DeadReason deadReason,
      @Nullable String discardReason,
      @Nullable Instant nextAttemptAt,
      List<Attempt> attempts,
      @Nullable String blockedBy) {
    /** The reason of a delivery that was pending or dead for its client key's whole keepFor. */
    public static final String KEEP_FOR = "keepFor";

    /** The reason of a delivery that a changed filter no longer lets through. */
    public static final String FILTER = "filter";

    /** The reason of a delivery that was pending or dead when its message was erased. */
    public static final String ERASED = "erased";
  }

  /**
   * One try.
   *
   * @param status the HTTP status of a push's reply
   * @param response the first 1 KiB of a failing reply
   * @param skipped true for a success in which the receiver did nothing, because it had handled the
   *     message before; otherwise null
   */
  public record Attempt(
      Instant at,
      long durationMs,
      Outcome outcome,
      @Nullable Integer status,
      @Nullable String error,
      @Nullable String response,
      @Nullable Boolean skipped) {}

  /** How a try ended. */
  public enum Outcome {
    SUCCESS,
    FAILURE
  }
}
