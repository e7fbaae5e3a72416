package dev.squirrelmq.engine.spi.store;

import org.jspecify.annotations.Nullable;

/**
 * The hash of the secret in a webhook source's path.
 *
 * @param oldHash the hash from before the last rotation, which is valid until {@code oldUntil}
 */
public record SecretPath(String hash, @Nullable String oldHash, long oldUntil) {}
