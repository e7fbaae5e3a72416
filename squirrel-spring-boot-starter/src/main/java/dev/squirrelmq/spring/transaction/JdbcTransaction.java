package dev.squirrelmq.spring.transaction;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.JdbcTransactionObjectSupport;
import org.springframework.jdbc.datasource.SimpleConnectionHandle;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ReflectionUtils;

/** A JDBC or JPA transaction that is bound to this thread. */
public record JdbcTransaction(DataSource dataSource, ConnectionHolder holder) {
  /** Spring shows this flag to its own manager only. */
  private static final Method IS_ACTIVE =
      requireNonNull(ReflectionUtils.findMethod(ConnectionHolder.class, "isTransactionActive"));

  static {
    ReflectionUtils.makeAccessible(IS_ACTIVE);
  }

  /** The data source of a JDBC or JPA manager; null for any other manager. */
  public static @Nullable DataSource dataSourceOf(PlatformTransactionManager manager) {
    var properties = PropertyAccessorFactory.forBeanPropertyAccess(manager);
    return properties.isReadableProperty("dataSource")
            && properties.getPropertyValue("dataSource") instanceof DataSource dataSource
        ? dataSource
        : null;
  }

  /** The connection holder of the call's transaction; null unless that is a JDBC or JPA one. */
  public static @Nullable ConnectionHolder holderOf(AnnotatedCall call) {
    return call.transaction() instanceof JdbcTransactionObjectSupport jdbc
            && jdbc.hasConnectionHolder()
        ? jdbc.getConnectionHolder()
        : null;
  }

  /** Those that are not suspended, the newest first. */
  static List<JdbcTransaction> open() {
    List<JdbcTransaction> open = new ArrayList<>();
    TransactionSynchronizationManager.getResourceMap()
        .forEach(
            (key, resource) -> {
              if (key instanceof DataSource dataSource
                  && resource instanceof ConnectionHolder holder
                  && isTransaction(holder)) {
                open.add(new JdbcTransaction(dataSource, holder));
              }
            });
    open.sort(Comparator.comparingLong(transaction -> -transaction.binding().time()));
    return open;
  }

  BindingOrder.Binding binding() {
    return BindingOrder.of(holder);
  }

  /**
   * A {@code JdbcTemplate} also binds a connection, when it is used inside a transaction on another
   * database. Only JPA binds a handle of its own.
   */
  private static boolean isTransaction(ConnectionHolder holder) {
    ConnectionHandle handle = holder.getConnectionHandle();
    return handle != null
        && (holder instanceof SpreadTransaction
            || !(handle instanceof SimpleConnectionHandle)
            || Boolean.TRUE.equals(ReflectionUtils.invokeMethod(IS_ACTIVE, holder)));
  }
}
