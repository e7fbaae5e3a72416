package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.Key;
import org.jspecify.annotations.Nullable;

/**
 * A key. A deleted one stays while it owns subscriptions, so that they stay within its permissions.
 *
 * @param oldTokenHash of the token before a rotation, which works until {@code oldTokenUntil}
 */
public record KeyRow(
    long id,
    long appId,
    String name,
    Key.Settings settings,
    long version,
    long createdAt,
    String tokenHash,
    @Nullable String oldTokenHash,
    long oldTokenUntil,
    boolean deleted) {

  public KeyRow with(Key.Settings changed, long newVersion) {
    return new KeyRow(
        id,
        appId,
        name,
        changed,
        newVersion,
        createdAt,
        tokenHash,
        oldTokenHash,
        oldTokenUntil,
        deleted);
  }

  public KeyRow rotated(String newTokenHash, long graceEnd) {
    return new KeyRow(
        id, appId, name, settings, version, createdAt, newTokenHash, tokenHash, graceEnd, deleted);
  }

  public KeyRow asDeleted() {
    return new KeyRow(id, appId, name, settings, version, createdAt, tokenHash, null, 0, true);
  }
}
