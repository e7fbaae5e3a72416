package dev.squirrelmq;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line in a subscription's list of deliveries.
 *
 * @param lastResponse the start of the reply to a dead letter's last attempt
 */
public record DeliverySummary(
    String messageId,
    String topic,
    DeliveryState state,
    @Nullable DeadReason deadReason,
    int attemptCount,
    @Nullable String lastError,
    @Nullable Instant nextAttemptAt,
    @Nullable String lastResponse) {}
