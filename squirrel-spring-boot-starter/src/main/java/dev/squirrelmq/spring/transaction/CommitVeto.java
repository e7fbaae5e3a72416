package dev.squirrelmq.spring.transaction;

import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Rolls back a transaction whose call was refused, even if the caller ignores a failed future. */
record CommitVeto(IllegalTransactionStateException refusal) implements TransactionSynchronization {
  /**
   * Refuses a call in a transaction that takes no outbox row, unless the row can wait for the
   * commit: the transaction has no writes that a crash could keep without it, or has committed.
   */
  static void unlessHarmless(String transaction) {
    boolean calledBack = OnCommit.isInTransaction();
    if (calledBack
        && (TransactionSynchronizationManager.isCurrentTransactionReadOnly()
            || CallSite.innermost() == CallSite.AFTER_COMMIT)) {
      return;
    }
    IllegalTransactionStateException refusal = OtherTransactions.refusal(transaction);
    if (calledBack) {
      TransactionSynchronizationManager.registerSynchronization(new CommitVeto(refusal));
    }
    throw refusal;
  }

  @Override
  public void beforeCommit(boolean readOnly) {
    throw refusal;
  }
}
