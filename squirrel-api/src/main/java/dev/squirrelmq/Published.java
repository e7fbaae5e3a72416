package dev.squirrelmq;

import java.time.Instant;

/**
 * The answer to a publish.
 *
 * @param subscriptions how many subscriptions match now
 * @param duplicate whether the idempotency key was known, so that nothing was stored
 */
public record Published(
    String id, MessageState state, Instant deliverAt, int subscriptions, boolean duplicate) {}
