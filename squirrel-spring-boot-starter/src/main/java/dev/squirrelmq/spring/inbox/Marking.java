package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.inbox.Mark;
import dev.squirrelmq.client.outbox.Transaction;
import dev.squirrelmq.spring.context.Work;
import dev.squirrelmq.spring.transaction.SpringTransactions;
import org.springframework.transaction.TransactionStatus;

/** Writes the mark and does the work, in the transaction that has just begun. */
record Marking(JdbcInbox marks, SpringTransactions transactions) {
  /** False for a repeat, whose work is skipped. */
  boolean markAndRun(TransactionStatus status, String subscription, String messageId, Work work)
      throws Exception {
    Transaction transaction = require(transactions);
    Mark mark =
        marks.tryMark(transaction.connection(), transaction.origin(), subscription, messageId);
    if (mark != null) {
      work.run();
      requireCommit(status);
      mark.verify();
    }
    return mark != null;
  }

  /** Spring would roll back without a word, and the message would be acknowledged. */
  static void requireCommit(TransactionStatus status) {
    if (status.isRollbackOnly()) {
      throw new IllegalStateException("the transaction was marked for rollback");
    }
  }

  static Transaction require(SpringTransactions transactions) {
    Transaction current = transactions.current();
    if (current == null) {
      throw new IllegalStateException("Squirrel's inbox found no writable JDBC transaction");
    }
    return current;
  }
}
