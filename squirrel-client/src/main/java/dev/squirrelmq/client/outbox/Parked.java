package dev.squirrelmq.client.outbox;

import java.time.Instant;

/**
 * A row that Squirrel has refused permanently. A parked publish holds back later rows with its
 * order key or for its message, until it is retried or discarded. A parked cancel or reschedule
 * holds back nothing.
 *
 * @param id unique across the outbox's databases; in the primary one it is the row's own
 * @param action {@code publish}, {@code cancel} or {@code reschedule}
 * @param message the message's id, or {@code key:} and its idempotency key
 * @param database the name of the data source that holds the row
 */
public record Parked(
    long id, String action, String message, Instant createdAt, String error, String database) {}
