package dev.squirrelmq;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Messages that have been published. An id may also be {@code key:} and an idempotency key. */
public interface Messages {
  Trace trace(MessageRef message);

  default Trace trace(String id) {
    return trace(MessageRef.of(id));
  }

  Body body(MessageRef message);

  default Body body(String id) {
    return body(MessageRef.of(id));
  }

  /** Newest first. */
  Page<Trace> list(MessageQuery query, Paging paging);

  /** The scheduled messages that match, those that are due next first. */
  Page<Trace> listByDueTime(MessageQuery query, Paging paging);

  /** Makes sure that a message is never delivered; a conflict if it has been routed. */
  Trace cancel(MessageRef message);

  default Trace cancel(String id) {
    return cancel(MessageRef.of(id));
  }

  /** Moves a scheduled message; a conflict in any other state. */
  Trace reschedule(MessageRef message, Due due);

  default Trace reschedule(String id, Duration delay) {
    return reschedule(MessageRef.of(id), new Due(delay, null));
  }

  default Trace reschedule(String id, Instant deliverAt) {
    return reschedule(MessageRef.of(id), new Due(null, deliverAt));
  }

  /**
   * Erases the bodies, headers, receivers' replies and dead-letter copies of messages, and ends
   * their deliveries. It cannot be undone, and is safe to repeat. For the admin and owners.
   *
   * @return how many of the selected messages were not erased before
   */
  long erase(Erasure erasure);

  /**
   * When a message falls due: after a delay or at an instant.
   *
   * @param ifDeliverAt the due time that it must still have, so that nobody else's move is undone
   */
  record Due(@Nullable Duration delay, @Nullable Instant deliverAt, @Nullable Instant ifDeliverAt) {
    public Due {
      if ((delay == null) == (deliverAt == null)) {
        throw new SquirrelException.Invalid("give either delay or deliverAt");
      }
      Rules.duration("delay", delay, Duration.ZERO, Limits.LONGEST_DELAY);
    }

    public Due(@Nullable Duration delay, @Nullable Instant deliverAt) {
      this(delay, deliverAt, null);
    }
  }
}
