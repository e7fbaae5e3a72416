package dev.squirrelmq.client.outbox;

import org.jspecify.annotations.Nullable;

/** How the outbox finds a framework's transactions. */
@FunctionalInterface
public interface Transactions {
  /** The calling thread's transaction, or null outside one. */
  @Nullable Transaction current();
}
