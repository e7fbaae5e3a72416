package dev.squirrelmq;

import org.jspecify.annotations.Nullable;

/**
 * Names a message.
 *
 * @param id a message id, or {@code key:} and an idempotency key
 * @param publisher whose idempotency key it is, if not the caller's; for the admin and owners
 */
public record MessageRef(String id, @Nullable String publisher) {
  public static final String KEY_PREFIX = "key:";

  public static MessageRef of(String id) {
    return new MessageRef(id, null);
  }
}
