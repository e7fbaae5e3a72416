package dev.squirrelmq.chaos.history;

/**
 * One breach of a rule.
 *
 * @param number of the message, or -1 if it concerns none
 */
public record Violation(Rule rule, int number, String evidence) {}
