package dev.squirrelmq.spring.transaction;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.client.outbox.Transaction;
import dev.squirrelmq.client.outbox.Transactions;
import dev.squirrelmq.spring.setup.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the current JDBC or JPA transaction on one data source. */
record SpringTransactions(DataSource dataSource) implements Transactions {
  static SpringTransactions of(ObjectProvider<DataSource> dataSources) {
    DataSource found = dataSources.getIfUnique();
    if (found == null) {
      throw new SetupException(
          "Squirrel's outbox and inbox need one DataSource, and there is none or several.",
          "Mark the one that your transactions use with @Primary, or set"
              + " squirrel.outbox.enabled=false and squirrel.inbox.type=none.");
    }
    // Transaction managers bind their connection to what is behind this proxy.
    return new SpringTransactions(
        found instanceof TransactionAwareDataSourceProxy proxy
            ? requireNonNull(proxy.getTargetDataSource())
            : found);
  }

  /** Null unless a transaction is open that can write to this data source. */
  @Override
  public @Nullable Transaction current() {
    if (OnCommit.isInTransaction()
        && !TransactionSynchronizationManager.isCurrentTransactionReadOnly()
        && TransactionSynchronizationManager.getResource(dataSource)
            instanceof ConnectionHolder bound) {
      Open open = new Open(bound.getConnection());
      return open.isAutoCommit() ? null : open;
    }
    return null;
  }

  @Override
  public boolean isInOther() {
    return OnCommit.isInTransaction();
  }

  @Override
  public void afterOther(Runnable action) {
    CommitVeto.unlessReadOnly();
    OnCommit.run(() -> asWriter(action));
  }

  @Override
  public @Nullable Connection heldConnection() {
    if (TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder bound
        && bound.getConnectionHandle() != null) {
      Connection connection = bound.getConnection();
      return isOnlyTransaction(bound) || new Open(connection).isAutoCommit() ? connection : null;
    }
    return null;
  }

  /** Beside another resource, the connection may be that of an outer transaction that goes on. */
  private static boolean isOnlyTransaction(ConnectionHolder bound) {
    return TransactionSynchronizationManager.isActualTransactionActive()
        && TransactionSynchronizationManager.getResourceMap().values().stream()
            .filter(ResourceHolderSupport.class::isInstance)
            .filter(holder -> !holder.getClass().getName().startsWith("org.springframework.orm."))
            .allMatch(bound::equals);
  }

  /** A routing data source picks a replica by this flag. */
  private static void asWriter(Runnable action) {
    boolean readOnly = TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    TransactionSynchronizationManager.setCurrentTransactionReadOnly(false);
    try {
      action.run();
    } finally {
      TransactionSynchronizationManager.setCurrentTransactionReadOnly(readOnly);
    }
  }

  private record Open(Connection connection) implements Transaction {
    @Override
    public void afterCommit(Runnable action) {
      OnCommit.runCatchingUp(action, this::commitLateWrite);
    }

    boolean isAutoCommit() {
      try {
        return connection.getAutoCommit();
      } catch (SQLException e) {
        throw new UncategorizedSQLException("reading the transaction's state", null, e);
      }
    }

    /** Spring commits nothing that is written after the commit, and a pool may roll it back. */
    private void commitLateWrite() {
      try {
        if (!isAutoCommit()) {
          connection.commit();
        }
      } catch (SQLException e) {
        throw new UncategorizedSQLException("committing a publish made after the commit", null, e);
      }
    }
  }
}
