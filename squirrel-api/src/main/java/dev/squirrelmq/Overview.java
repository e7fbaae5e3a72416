package dev.squirrelmq;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Totals over what a caller may see. {@code published}, {@code delivered} and {@code failed} count
 * up, so two readings give a rate. A client key gets no {@code published} and {@code scheduled}:
 * they would tell of other keys.
 *
 * @param failed failed attempts
 */
public record Overview(
    Instant at,
    @Nullable Long published,
    @Nullable Long scheduled,
    long pending,
    long dead,
    long delivered,
    long failed) {}
