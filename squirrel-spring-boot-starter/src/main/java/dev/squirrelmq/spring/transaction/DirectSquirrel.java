package dev.squirrelmq.spring.transaction;

import dev.squirrelmq.Squirrel;

/**
 * The {@link Squirrel} behind the outbox. It gets relayed rows, and publishes made outside a
 * transaction.
 */
public record DirectSquirrel(Squirrel squirrel) {}
