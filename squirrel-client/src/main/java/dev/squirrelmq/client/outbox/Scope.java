package dev.squirrelmq.client.outbox;

import java.sql.Connection;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a call belongs to: a transaction that takes its row, one that cannot, or none. */
public sealed interface Scope permits Transaction, Scope.Deferred, Scope.Outside {
  /**
   * A transaction that has no writes to keep in step with, such as a read-only one. The row is
   * written when it has committed.
   */
  @FunctionalInterface
  non-sealed interface Deferred extends Scope {
    void onCommit(Consumer<Outside> write);
  }

  /**
   * No transaction is open.
   *
   * @param held a connection that the thread still holds, and on which nothing is uncommitted. The
   *     outbox uses it instead of waiting for a second one
   * @param route where the thread's next transaction would write; null for the primary database
   */
  record Outside(@Nullable Connection held, @Nullable DataSource route) implements Scope {}
}
