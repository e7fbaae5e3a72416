package dev.squirrelmq.engine.store;

import org.jspecify.annotations.Nullable;

/**
 * One try at a delivery.
 *
 * @param error null if it succeeded
 */
public record Attempt(
    DeliveryKey key,
    int turn,
    long startedAt,
    long durationMs,
    @Nullable Integer status,
    @Nullable String error,
    @Nullable String response) {}
