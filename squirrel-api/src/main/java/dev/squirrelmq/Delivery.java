package dev.squirrelmq;

/**
 * One try at a message, to be settled with its receipt.
 *
 * @param attempt counted from 1
 */
public record Delivery(String receipt, int attempt, Message message) {}
