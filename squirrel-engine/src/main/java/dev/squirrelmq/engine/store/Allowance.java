package dev.squirrelmq.engine.store;

/**
 * A token bucket as one number, so that all nodes can share it.
 *
 * @param key the id of the app, key or subscription that is limited
 * @param emptyAt when it was or will be empty, in microseconds
 */
public record Allowance(Long key, long emptyAt) implements Keyed<Long> {}
