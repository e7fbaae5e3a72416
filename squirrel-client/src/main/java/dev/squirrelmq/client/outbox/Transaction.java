package dev.squirrelmq.client.outbox;

import java.sql.Connection;

/** A transaction that the application has open on the outbox's database. */
public interface Transaction {
  /** Its connection. The outbox neither commits nor closes it. */
  Connection connection();

  /** Runs a quick action once the transaction has committed, and not if it rolls back. */
  void afterCommit(Runnable action);
}
