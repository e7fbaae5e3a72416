package dev.squirrelmq.client.outbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of the table, without its request.
 *
 * @param message the message's id, or {@code key:} and its idempotency key
 */
record OutboxRow(
    long id,
    OutboxAction action,
    String message,
    @Nullable String orderKey,
    int size,
    Instant createdAt,
    String owner,
    long leasedUntil) {}
