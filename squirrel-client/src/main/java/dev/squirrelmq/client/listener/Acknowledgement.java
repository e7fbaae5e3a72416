package dev.squirrelmq.client.listener;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Settles one delivery. Any thread may call it, and no call blocks. The first call counts, and the
 * delivery's lease is extended until then.
 */
public interface Acknowledgement {
  /** It is done. */
  void ack();

  /** It was done before, as an inbox has found. It is delivered, and the trace shows the skip. */
  void skip();

  /** It failed. It is retried after {@code delay}, or by policy if that is null. */
  void nack(@Nullable Duration delay, @Nullable String error);

  /** It can never succeed, and is dead at once. */
  void reject(@Nullable String error);
}
