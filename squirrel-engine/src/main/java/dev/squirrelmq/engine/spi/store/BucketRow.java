package dev.squirrelmq.engine.spi.store;

/**
 * A token bucket as one number, so that all nodes can share it.
 *
 * @param key the id of the app, key or subscription that is limited
 * @param emptyAt when it was or will be empty, in microseconds
 */
public record BucketRow(Long key, long emptyAt) implements Keyed<Long> {}
