package dev.squirrelmq.spring.transaction;

import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.InfrastructureProxy;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SmartDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/**
 * Tells {@link BindingOrder} when a JDBC or JPA manager begins a transaction. Spring 5 has no
 * listener for that, and a manager's methods are final. So the manager gets a transparent proxy of
 * its data source, which Spring unwraps each time that it binds or looks up a connection.
 */
record BindingWatch(ListableBeanFactory beans) implements BeanPostProcessor {
  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof PlatformTransactionManager manager
        && (hasSeveral(PlatformTransactionManager.class) || hasSeveral(DataSource.class))) {
      DataSource dataSource = JdbcTransaction.dataSourceOf(manager);
      var properties = PropertyAccessorFactory.forBeanPropertyAccess(manager);
      if (dataSource != null && properties.isWritableProperty("dataSource")) {
        properties.setPropertyValue("dataSource", new Watched(dataSource));
      }
    }
    return bean;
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
