package dev.squirrelmq.engine.spi.store;

/**
 * How far the deliveries of some stored messages have been written, when they are too many for one
 * transaction.
 *
 * @param firstMessageId the first message that still lacks deliveries
 * @param afterSubscriptionId the last subscription that has got the current group of messages
 */
public record FanOut(long firstMessageId, long lastMessageId, long afterSubscriptionId) {}
