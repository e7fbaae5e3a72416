package dev.squirrelmq;

import org.jspecify.annotations.Nullable;

/**
 * Names a message.
 *
 * @param id a message id, or {@code key:} and an idempotency key
 * @param publisher whose idempotency key it is. Without it, the key is the caller's own; if the
 *     admin or an owner has not used the key, it is that of the one other owner that has
 */
public record MessageRef(String id, @Nullable String publisher) {
  public static final String KEY_PREFIX = "key:";

  public static MessageRef of(String id) {
    return new MessageRef(id, null);
  }
}
