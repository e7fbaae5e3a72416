package dev.squirrelmq;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One line in a subscription's list of deliveries. */
public record DeliverySummary(
    String messageId,
    String topic,
    DeliveryState state,
    @Nullable DeadReason deadReason,
    int attemptCount,
    @Nullable String lastError,
    @Nullable Instant nextAttemptAt) {}
