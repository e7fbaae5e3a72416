package dev.squirrelmq.client.listener;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Settles one delivery. Any thread may call it, and no call blocks. The first call counts, and the
 * delivery's lease is extended until then.
 */
public interface Acknowledgement {
  /** The message has been handled. */
  void ack();

  /**
   * An inbox found that the message was handled before. The delivery counts as delivered, and the
   * trace shows the skip.
   */
  void skip();

  /**
   * The attempt failed. The delivery is retried after {@code delay}, or by policy if that is null.
   */
  void nack(@Nullable Duration delay, @Nullable String error);

  /** The delivery can never succeed, and becomes a dead letter at once. */
  void reject(@Nullable String error);
}
