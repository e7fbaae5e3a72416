package dev.squirrelmq.spring.transaction;

import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.InfrastructureProxy;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SmartDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/**
 * Tells {@link BindingOrder} when a JDBC or JPA manager begins a transaction. Spring 5 has no
 * listener for that, and a manager's methods are final. So the manager gets a transparent proxy of
 * its data source, which Spring unwraps each time that it binds or looks up a connection.
 */
record BindingWatch(ListableBeanFactory beans)
    implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {
  /** An advisor that needs a manager has it made before the ordinary post-processors exist. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  /** For a manager that is older still, or was registered ready-made. */
  @Override
  public void afterSingletonsInstantiated() {
    beans
        .getBeansOfType(PlatformTransactionManager.class, false, false)
        .values()
        .forEach(this::watch);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof PlatformTransactionManager manager) {
      watch(manager);
    }
    return bean;
  }

  private void watch(PlatformTransactionManager manager) {
    if (hasSeveral(PlatformTransactionManager.class) || hasSeveral(DataSource.class)) {
      DataSource dataSource = JdbcTransaction.dataSourceOf(manager);
      var properties = PropertyAccessorFactory.forBeanPropertyAccess(manager);
      if (dataSource != null
          && !(dataSource instanceof Watched)
          && properties.isWritableProperty("dataSource")) {
        properties.setPropertyValue("dataSource", new Watched(dataSource));
      }
    }
  }

  private boolean hasSeveral(Class<?> type) {
    return beans.getBeanNamesForType(type, false, false).length > 1;
  }

  private static final class Watched extends DelegatingDataSource
      implements InfrastructureProxy, SmartDataSource {
    Watched(DataSource dataSource) {
      super(dataSource);
    }

    @Override
    public Object getWrappedObject() {
      Object key =
          TransactionSynchronizationUtils.unwrapResourceIfNecessary(obtainTargetDataSource());
      BindingOrder.keyUsed(key);
      return key;
    }

    @Override
    public boolean shouldClose(Connection connection) {
      return !(obtainTargetDataSource() instanceof SmartDataSource smart)
          || smart.shouldClose(connection);
    }

    @Override
    public String toString() {
      return obtainTargetDataSource().toString();
    }
  }
}
