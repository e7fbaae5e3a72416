package dev.squirrelmq.spring.transaction;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The innermost running {@code @Transactional} method, which has begun or joined a transaction.
 *
 * @param name what Spring calls a transaction that the method begins
 */
public record AnnotatedCall(DefaultTransactionStatus status, @Nullable String name) {
  /** Null outside such a method, and in one that runs without a transaction. */
  public static @Nullable AnnotatedCall current() {
    return Access.current();
  }

  /** The manager's own object for the transaction. */
  public Object transaction() {
    return status.getTransaction();
  }

  /** Whether the method began its transaction, and another one has begun inside that. */
  boolean hasInnerTransaction() {
    return status.isNewTransaction()
        && status.isNewSynchronization()
        && OnCommit.isInTransaction()
        && name != null
        && !name.equals(TransactionSynchronizationManager.getCurrentTransactionName());
  }

  /** Spring's public way to ask throws outside a transaction, and shows only the status. */
  private static final class Access extends TransactionAspectSupport {
    static @Nullable AnnotatedCall current() {
      TransactionInfo call = currentTransactionInfo();
      if (call != null
          && call.getTransactionStatus() instanceof DefaultTransactionStatus status
          && status.hasTransaction()
          && !status.isCompleted()) {
        TransactionAttribute attribute = call.getTransactionAttribute();
        return new AnnotatedCall(status, attribute == null ? null : attribute.getName());
      }
      return null;
    }
  }
}
