package dev.squirrelmq.client.outbox;

import java.sql.Connection;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A transaction that the application has open on one of the outbox's databases. */
public non-sealed interface Transaction extends Scope {
  /** Its connection. The outbox neither commits nor closes it. */
  Connection connection();

  /** Runs a quick action once the transaction has committed, and not if it rolls back. */
  void afterCommit(Runnable action);

  /** False if {@link #afterCommit} cannot be relied on. The outbox then watches for the commit. */
  default boolean reportsCommit() {
    return true;
  }

  /** The data source that the connection probably came from; null for the primary one. */
  default @Nullable DataSource origin() {
    return null;
  }
}
