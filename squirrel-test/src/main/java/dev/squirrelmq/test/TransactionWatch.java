package dev.squirrelmq.test;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Follows the transaction in which a call was made. */
final class TransactionWatch implements TransactionSynchronization {
  private final List<Object> resources =
      List.copyOf(TransactionSynchronizationManager.getResourceMap().values());
  private final Set<Object> laterSavepoints = new HashSet<>();
  private volatile boolean decided;

  private TransactionWatch() {}

  static TransactionWatch ofCurrentTransaction() {
    TransactionWatch watch = new TransactionWatch();
    TransactionSynchronizationManager.registerSynchronization(watch);
    return watch;
  }

  /**
   * Whether the call is still waiting for a commit. A service that fails inside a test's
   * transaction cannot roll it back, and only marks it.
   */
  boolean mayCommit() {
    return !decided
        && resources.stream()
            .noneMatch(held -> held instanceof ResourceHolderSupport open && open.isRollbackOnly());
  }

  @Override
  public void savepoint(Object savepoint) {
    laterSavepoints.add(savepoint);
  }

  @Override
  public void savepointRollback(Object savepoint) {
    if (!laterSavepoints.contains(savepoint)) {
      decided = true;
    }
  }

  @Override
  public void afterCompletion(int status) {
    decided = true;
  }
}
