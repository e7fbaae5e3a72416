package dev.squirrelmq.client.outbox;

import java.time.Instant;

/**
 * A row that Squirrel has refused for good. A parked publish holds back later rows with its order
 * key or for its message, until it is retried or discarded. A parked cancel or reschedule holds
 * back nothing.
 *
 * @param id the row's
 * @param action {@code publish}, {@code cancel} or {@code reschedule}
 * @param message the message's id, or {@code key:} and its idempotency key
 */
public record Parked(long id, String action, String message, Instant createdAt, String error) {}
