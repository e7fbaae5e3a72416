package dev.squirrelmq.spring.inbox;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NEVER;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.jdbc.DatabaseKind;
import dev.squirrelmq.client.outbox.Transaction;
import dev.squirrelmq.spring.context.Work;
import dev.squirrelmq.spring.datasource.DataSourceCatalog;
import dev.squirrelmq.spring.datasource.DataSourceRouting;
import dev.squirrelmq.spring.setup.SetupException;
import dev.squirrelmq.spring.transaction.JdbcTransaction;
import dev.squirrelmq.spring.transaction.SpringTransactions;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.TransactionManagementConfigurer;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.StringUtils;

/**
 * Chooses for each method how its mark gets into the transaction of its writes, without changing
 * where those go. It refuses a method for which there is no such way.
 */
final class JdbcInboxes implements Inbox, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Inbox.class);
  private static final String OPT_OUT =
      " Or run it outside the inbox, with inbox = false or without @Idempotent, and make it safe to"
          + " repeat.";

  private final JdbcInbox marks;
  private final SpringTransactions transactions;
  private final DataSourceCatalog catalog;
  private final BeanFactory beans;
  private final Map<List<Object>, Inbox> chosen = new ConcurrentHashMap<>();

  JdbcInboxes(
      JdbcInbox marks,
      SpringTransactions transactions,
      DataSourceCatalog catalog,
      BeanFactory beans) {
    this.marks = marks;
    this.transactions = transactions;
    this.catalog = catalog;
    this.beans = beans;
  }

  @Override
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    return surrounding("A handler", defaultManager("A handler"), null)
        .once(subscription, messageId, work);
  }

  @Override
  public Inbox forMethod(Object bean, Method method) {
    Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
    List<Object> key = List.of(type, method);
    Inbox inbox = chosen.get(key);
    if (inbox == null) {
      inbox = choose(bean, type, method);
      chosen.put(key, inbox);
    } else if (inbox instanceof OwnTransactionInbox) {
      // Another bean of the same class has a proxy of its own.
      OwnTransactionInbox.advise(bean);
    }
    return inbox;
  }

  @Override
  public void close() {
    marks.close();
  }

  private Inbox choose(Object bean, Class<?> type, Method method) {
    String name = type.getSimpleName() + "." + method.getName();
    List<DeclaredTransaction> declared = DeclaredTransaction.of(bean, type, method, beans);
    if (declared.isEmpty()) {
      Inbox inbox = surrounding(name, defaultManager(name), null);
      if (beans.getBeanProvider(PlatformTransactionManager.class).stream()
              .filter(manager -> JdbcTransaction.dataSourceOf(manager) != null)
              .count()
          > 1) {
        log.warn(
            "{} has no @Transactional, so only its writes to the primary database happen once. A"
                + " transaction of another manager commits by itself, and a retry runs it again."
                + " Put @Transactional on the method, with the manager of the database it writes to.",
            name);
      }
      return inbox;
    }
    if (declared.stream().map(it -> managerOf(name, it)).distinct().count() > 1) {
      throw refusal(
          name,
          "it runs in the transactions of several managers",
          "Name the manager of the database that it writes to in @Transactional(\"...\").");
    }
    DeclaredTransaction innermost = declared.get(declared.size() - 1);
    TransactionAttribute wanted = innermost.attribute();
    int propagation = wanted.getPropagationBehavior();
    if (propagation == PROPAGATION_NOT_SUPPORTED || propagation == PROPAGATION_NEVER) {
      throw refusal(name, "it asks to run without a transaction", "Remove that propagation.");
    }
    PlatformTransactionManager manager = managerOf(name, innermost);
    DataSource lazyRouter = lazyRouterOf(manager);
    // Its first statement chooses the route, and that must not be the mark.
    boolean followsRoute = lazyRouter != null && manager instanceof DataSourceTransactionManager;
    boolean needsOwn =
        propagation == PROPAGATION_REQUIRES_NEW
            || propagation == PROPAGATION_NESTED
            || (propagation == PROPAGATION_REQUIRED
                && routes(manager)
                && !followsRoute
                && !wanted.isReadOnly());
    if (!needsOwn) {
      return surrounding(name, manager, wanted);
    }
    if (wanted.isReadOnly()) {
      throw refusal(name, "its transaction is read-only", "Remove readOnly.");
    }
    if (followsRoute) {
      throw refusal(
          name,
          "the mark would be the first statement of its transaction, and so choose the route of its"
              + " LazyConnectionDataSourceProxy",
          "Remove that propagation.");
    }
    if (!OwnTransactionInbox.advise(bean)) {
      throw refusal(
          name,
          "its transaction does not come from the proxy of a singleton",
          "Move it to a singleton bean whose @Transactional works by proxy.");
    }
    requireMarkable(name, manager);
    return new OwnTransactionInbox(new Marking(marks, transactions), method, lazyRouter);
  }

  /** The inbox begins the transaction, and the method's own, if it has one, joins that. */
  private Inbox surrounding(
      String name, PlatformTransactionManager manager, @Nullable TransactionAttribute wanted) {
    TransactionTemplate template = new TransactionTemplate(manager);
    if (wanted != null) {
      template.setIsolationLevel(wanted.getIsolationLevel());
      template.setTimeout(wanted.getTimeout());
    }
    DataSource dataSource = JdbcTransaction.dataSourceOf(manager);
    Inbox pinned = new TransactionalInbox(new Marking(marks, transactions), template);
    if (dataSource == null || !routes(manager)) {
      requireMarkable(name, manager);
      return pinned;
    }
    if (!(manager instanceof DataSourceTransactionManager)) {
      throw refusal(
          name,
          "its DataSource or Hibernate routes, and a JPA transaction of the inbox would hold all of"
              + " its writes in the database of the first route",
          "Put @Transactional on the method, and choose the route before that begins: with a"
              + " TenantHolder bean, or an aspect such as @DS.");
    }
    return new RoutedInbox(marks, catalog, template, dataSource, pinned);
  }

  /** Tries a transaction. Behind a router there is no database to try until a message comes. */
  private void requireMarkable(String name, PlatformTransactionManager manager) {
    if (routes(manager)) {
      return;
    }
    try {
      new TransactionTemplate(manager).executeWithoutResult(status -> tryConnection());
    } catch (CannotCreateTransactionException outage) {
      // The database may be back by the first message, and each attempt checks the same.
    } catch (IllegalTransactionStateException | IllegalStateException e) {
      throw refusal(
          name,
          "its transactions are those of a "
              + manager.getClass().getSimpleName()
              + " ("
              + e.getMessage()
              + ")",
          "Name a JDBC or JPA manager in its @Transactional.");
    }
  }

  private void tryConnection() {
    try {
      Transaction transaction = Marking.require(transactions);
      var unused = DatabaseKind.of(transaction.connection());
      catalog.databases().require(transaction.connection(), transaction.origin());
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  private PlatformTransactionManager managerOf(String name, DeclaredTransaction declared) {
    if (declared.manager() != null) {
      return blocking(name, declared.manager());
    }
    String qualifier = declared.attribute().getQualifier();
    return qualifier == null || !StringUtils.hasText(qualifier)
        ? defaultManager(name)
        : blocking(
            name,
            BeanFactoryAnnotationUtils.qualifiedBeanOfType(
                beans, TransactionManager.class, qualifier));
  }

  /** The one that a plain {@code @Transactional} uses. */
  private PlatformTransactionManager defaultManager(String name) {
    TransactionManagementConfigurer configurer =
        beans.getBeanProvider(TransactionManagementConfigurer.class).getIfUnique();
    if (configurer != null) {
      return blocking(name, configurer.annotationDrivenTransactionManager());
    }
    var managers = beans.getBeanProvider(PlatformTransactionManager.class);
    PlatformTransactionManager manager = managers.getIfUnique();
    DataSource primary = catalog.primaryBean();
    if (manager == null && primary != null && managers.stream().findAny().isEmpty()) {
      return new JdbcTransactionManager(primary);
    }
    if (manager == null) {
      throw refusal(
          name,
          "there are several databases, and nothing says which one it writes to",
          "Name its manager in @Transactional(\"...\"), or mark one DataSource and its manager"
              + " @Primary.");
    }
    return manager;
  }

  private static PlatformTransactionManager blocking(String name, TransactionManager manager) {
    if (manager instanceof PlatformTransactionManager blocking) {
      return blocking;
    }
    throw refusal(
        name, "its transaction is reactive", "Name a JDBC or JPA manager in its @Transactional.");
  }

  private static boolean routes(PlatformTransactionManager manager) {
    DataSource dataSource = JdbcTransaction.dataSourceOf(manager);
    return dataSource != null
        && (DataSourceRouting.routes(dataSource) || hasHibernateTenants(manager));
  }

  private static boolean hasHibernateTenants(PlatformTransactionManager manager) {
    String path = "entityManagerFactory.properties";
    var properties = PropertyAccessorFactory.forBeanPropertyAccess(manager);
    return properties.isReadableProperty(path)
        && properties.getPropertyValue(path) instanceof Map<?, ?> settings
        && settings.containsKey("hibernate.multi_tenant_connection_provider");
  }

  private static @Nullable DataSource lazyRouterOf(PlatformTransactionManager manager) {
    DataSource dataSource = JdbcTransaction.dataSourceOf(manager);
    return dataSource != null
            && DataSourceRouting.routes(dataSource)
            && DataSourceRouting.isLazy(dataSource)
        ? dataSource
        : null;
  }

  private static SetupException refusal(String name, String reason, String remedy) {
    return new SetupException(
        name + " cannot commit the inbox's mark together with its writes: " + reason + ".",
        remedy + OPT_OUT);
  }
}
