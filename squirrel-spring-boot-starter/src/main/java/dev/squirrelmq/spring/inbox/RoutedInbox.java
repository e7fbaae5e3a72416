package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.spring.context.Work;
import dev.squirrelmq.spring.datasource.DataSourceCatalog;
import javax.sql.DataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * For a method with no transaction of its own, on a data source that routes. An ordinary
 * transaction would keep every statement on the first route, so this one runs on a {@link
 * RoutedConnection}.
 *
 * @param pinned for a caller that has begun a transaction already, and so has fixed the route
 */
record RoutedInbox(
    JdbcInbox marks,
    DataSourceCatalog catalog,
    TransactionTemplate template,
    DataSource dataSource,
    Inbox pinned)
    implements Inbox {
  @Override
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    if (TransactionSynchronizationManager.hasResource(dataSource)) {
      return pinned.once(subscription, messageId, work);
    }
    try (Branches branches = new Branches(marks, catalog, dataSource, subscription, messageId)) {
      RoutedConnection connection = new RoutedConnection(branches, dataSource);
      // Spring's manager begins its transaction on a connection that is bound already.
      TransactionSynchronizationManager.bindResource(dataSource, connection);
      try {
        return TransactionalInbox.execute(
            template,
            status -> {
              branches.begin();
              work.run();
              Marking.requireCommit(status);
              branches.verify();
              return true;
            });
      } catch (Exception failure) {
        // The work may have wrapped the exception that ended it.
        if (branches.isRepeat()) {
          return false;
        }
        throw failure;
      } finally {
        TransactionSynchronizationManager.unbindResourceIfPossible(dataSource);
      }
    }
  }
}
