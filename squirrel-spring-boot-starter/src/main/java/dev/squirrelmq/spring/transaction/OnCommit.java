package dev.squirrelmq.spring.transaction;

import java.util.HashSet;
import java.util.Set;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs an action once, if the current transaction commits. */
public final class OnCommit implements TransactionSynchronization {
  private final Runnable action;
  private final Runnable otherwise;
  private final Runnable ifLate;
  private final Set<Object> laterSavepoints = new HashSet<>();
  private boolean undone;
  private boolean ran;

  private OnCommit(Runnable action, Runnable otherwise, Runnable ifLate) {
    this.action = action;
    this.otherwise = otherwise;
    this.ifLate = ifLate;
  }

  public static boolean isInTransaction() {
    return TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.isActualTransactionActive();
  }

  /** Runs the action after the commit, or now if there is no transaction. */
  public static void run(Runnable action) {
    run(action, () -> {});
  }

  public static void run(Runnable action, Runnable afterRollback) {
    if (isInTransaction()) {
      TransactionSynchronizationManager.registerSynchronization(
          new OnCommit(action, afterRollback, () -> {}));
    } else {
      action.run();
    }
  }

  /**
   * Spring still reports a transaction while its {@code afterCommit} callbacks run. If this call
   * comes from one of those, {@code ifLate} runs before the action.
   */
  static void runCatchingUp(Runnable action, Runnable ifLate) {
    TransactionSynchronizationManager.registerSynchronization(
        new OnCommit(action, () -> {}, ifLate));
  }

  @Override
  public void savepoint(Object savepoint) {
    laterSavepoints.add(savepoint);
  }

  @Override
  public void savepointRollback(Object savepoint) {
    undone |= !laterSavepoints.contains(savepoint);
  }

  @Override
  public void afterCommit() {
    if (!undone) {
      ran = true;
      action.run();
    }
  }

  @Override
  public void afterCompletion(int status) {
    if (status != STATUS_COMMITTED || undone) {
      otherwise.run();
    } else if (!ran) {
      ifLate.run();
      action.run();
    }
  }
}
