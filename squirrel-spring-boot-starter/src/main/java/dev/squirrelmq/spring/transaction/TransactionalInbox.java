package dev.squirrelmq.spring.transaction;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.jdbc.Database;
import dev.squirrelmq.client.outbox.Transaction;
import dev.squirrelmq.spring.context.Work;
import dev.squirrelmq.spring.setup.SetupException;
import java.lang.reflect.Method;
import java.lang.reflect.UndeclaredThrowableException;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Writes the mark and does the work in one Spring transaction, which any exception rolls back. */
final class TransactionalInbox implements Inbox, AutoCloseable {
  private final JdbcInbox marks;
  private final SpringTransactions transactions;
  private final PlatformTransactionManager manager;
  private final @Nullable TransactionAttributeSource annotations;

  TransactionalInbox(
      JdbcInbox.Builder marks,
      SpringTransactions transactions,
      PlatformTransactionManager manager,
      @Nullable TransactionAttributeSource annotations) {
    this.transactions = transactions;
    this.manager = manager;
    this.annotations = annotations;
    new TransactionTemplate(manager).executeWithoutResult(status -> connection());
    this.marks = marks.start();
  }

  @Override
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    return onceIn(new TransactionTemplate(manager), subscription, messageId, work);
  }

  @Override
  public Inbox forMethod(Method method, Class<?> beanType) {
    TransactionAttribute wanted =
        annotations == null ? null : annotations.getTransactionAttribute(method, beanType);
    if (wanted == null) {
      return this;
    }
    TransactionTemplate template = new TransactionTemplate(manager);
    template.setIsolationLevel(wanted.getIsolationLevel());
    template.setTimeout(wanted.getTimeout());
    return (subscription, messageId, work) -> onceIn(template, subscription, messageId, work);
  }

  private boolean onceIn(
      TransactionTemplate template, String subscription, String messageId, Work work)
      throws Exception {
    try {
      return Boolean.TRUE.equals(
          template.execute(
              status -> {
                boolean first = markAndRun(subscription, messageId, work);
                if (status.isRollbackOnly()) {
                  throw new IllegalStateException("the transaction was marked for rollback");
                }
                return first;
              }));
    } catch (UndeclaredThrowableException wrapper) {
      throw wrapper.getCause() instanceof Exception thrown ? thrown : wrapper;
    }
  }

  @Override
  public void close() {
    marks.close();
  }

  private boolean markAndRun(String subscription, String messageId, Work work) {
    try {
      Connection connection = connection();
      boolean first = marks.mark(connection, subscription, messageId);
      if (first) {
        work.run();
        Database.requireCommittable(connection);
      }
      return first;
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new UndeclaredThrowableException(e);
    }
  }

  private Connection connection() {
    Transaction current = transactions.current();
    if (current == null) {
      throw new SetupException(
          "Squirrel's inbox found no writable transaction on the DataSource.",
          "Make the @Primary transaction manager a JDBC or JPA one on the @Primary DataSource, or"
              + " set squirrel.inbox.type to redis or none.");
    }
    return current.connection();
  }
}
