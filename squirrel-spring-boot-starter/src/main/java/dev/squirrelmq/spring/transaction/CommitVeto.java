package dev.squirrelmq.spring.transaction;

import org.slf4j.LoggerFactory;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Fails a transaction that writes, but not where the outbox is: a crash right after its commit
 * would keep its writes and lose its messages. It acts at the commit, since a call from an {@code
 * afterCommit} callback looks the same and is harmless.
 */
final class CommitVeto implements TransactionSynchronization {
  /** Made at the call, so that its stack trace shows the call. */
  private final IllegalTransactionStateException refusal =
      new IllegalTransactionStateException(
          "Squirrel's outbox cannot write in this transaction, which is not a JDBC or JPA one on the"
              + " primary DataSource. Call Squirrel in such a transaction or outside any, or set"
              + " squirrel.outbox.enabled=false to publish after the commit, at the risk of a crash"
              + " in between.");

  private CommitVeto() {}

  static void unlessReadOnly() {
    if (OnCommit.isInTransaction()
        && !TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
      TransactionSynchronizationManager.registerSynchronization(new CommitVeto());
    }
  }

  @Override
  public void beforeCommit(boolean readOnly) {
    throw refusal;
  }

  /** Reached only by a call from another {@code beforeCommit}, when Spring takes no more vetoes. */
  @Override
  public void afterCommit() {
    LoggerFactory.getLogger(CommitVeto.class)
        .error("A call came too late to stop its transaction", refusal);
  }
}
