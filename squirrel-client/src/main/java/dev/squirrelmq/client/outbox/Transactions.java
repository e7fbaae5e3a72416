package dev.squirrelmq.client.outbox;

import org.jspecify.annotations.Nullable;

/** How the outbox finds a framework's transactions. */
@FunctionalInterface
public interface Transactions {
  /** The calling thread's transaction, or null outside one. */
  @Nullable Transaction current();

  /**
   * For a framework that also has transactions which cannot take a row. It must throw in one that
   * writes, since a crash after that transaction's commit would lose the message.
   */
  default Scope scope() {
    Transaction current = current();
    return current == null ? new Scope.Outside(null, null) : current;
  }
}
