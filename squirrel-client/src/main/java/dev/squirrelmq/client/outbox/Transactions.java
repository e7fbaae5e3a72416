package dev.squirrelmq.client.outbox;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** How the outbox finds a framework's transactions. */
@FunctionalInterface
public interface Transactions {
  /** The calling thread's transaction, or null outside one. */
  @Nullable Transaction current();

  /**
   * Whether the thread is in a transaction that cannot take rows: read-only, or on another
   * resource.
   */
  default boolean isInOther() {
    return false;
  }

  /**
   * Runs the action once that other transaction has committed, or now if there is none. A
   * transaction that writes must be made to fail: a crash after its commit would lose the rows.
   */
  default void afterOther(Runnable action) {
    action.run();
  }

  /**
   * A connection that the thread holds although {@link #current} is null. The outbox uses it
   * instead of waiting for a second one, and commits on it unless the other transaction is still
   * open.
   */
  default @Nullable Connection heldConnection() {
    return null;
  }
}
