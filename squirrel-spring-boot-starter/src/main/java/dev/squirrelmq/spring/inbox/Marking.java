package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.inbox.Mark;
import dev.squirrelmq.client.outbox.Transaction;
import dev.squirrelmq.spring.context.Work;
import dev.squirrelmq.spring.transaction.SpringTransactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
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

  /**
   * For a transaction whose first statement chooses its database. A repeat that the work takes to
   * another route than the present one shows only at the end, and is rolled back.
   */
  boolean runAndMark(
      TransactionStatus status, DataSource router, String subscription, String messageId, Work work)
      throws Exception {
    if (isMarkedOnPresentRoute(router, subscription, messageId)) {
      return false;
    }
    work.run();
    requireCommit(status);
    boolean first = markAndRun(status, subscription, messageId, () -> {});
    if (!first) {
      status.setRollbackOnly();
    }
    return first;
  }

  private boolean isMarkedOnPresentRoute(DataSource router, String subscription, String messageId) {
    try (Connection connection = router.getConnection()) {
      return !marks.marksOf(connection, List.of(subscription), messageId).isEmpty();
    } catch (SQLException | RuntimeException noRoute) {
      return false;
    }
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
