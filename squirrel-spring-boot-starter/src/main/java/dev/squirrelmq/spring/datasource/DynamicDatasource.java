package dev.squirrelmq.spring.datasource;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.client.jdbc.DatabaseKind;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * What Squirrel needs from baomidou's dynamic-datasource, if the application has it. The calls are
 * reflective, since their signatures differ between its versions 3 and 4.
 */
public final class DynamicDatasource {
  private static final String PACKAGE = "com.baomidou.dynamic.datasource.";
  private static final ClassLoader LOADER = DynamicDatasource.class.getClassLoader();

  static final @Nullable Class<? extends DataSource> ROUTER =
      ClassUtils.isPresent(PACKAGE + "DynamicRoutingDataSource", LOADER)
          ? type("DynamicRoutingDataSource").asSubclass(DataSource.class)
          : null;

  private static final @Nullable Method TRANSACTION_ID =
      ROUTER == null ? null : ClassUtils.getMethod(type("tx.TransactionContext"), "getXID");

  private DynamicDatasource() {}

  /** The id of the thread's {@code @DSTransactional} transaction; null outside one. */
  public static @Nullable String transactionId() {
    return TRANSACTION_ID == null
        ? null
        : (String) ReflectionUtils.invokeMethod(TRANSACTION_ID, null);
  }

  /** Whether the data source is dynamic-datasource's, or a wrapper of that. */
  public static boolean isBehind(DataSource dataSource) {
    return isRouter(DataSourceRouting.innermost(dataSource));
  }

  /**
   * A connection of the thread's {@code @DSTransactional} transaction. That commits its databases
   * one by one, so a database that it already works in is better than the current route.
   */
  public static Connection transactionConnection(DataSource dataSource) throws SQLException {
    DataSource router = DataSourceRouting.innermost(dataSource);
    Map<?, ?> groups = (Map<?, ?>) requireNonNull(call(router, "getGroupDataSources"));
    String current = (String) callStatic("toolkit.DynamicDataSourceContextHolder", "peek");
    Stream<String> keys =
        Stream.of(
                Stream.of(
                    current == null || current.isEmpty() ? call(router, "getPrimary") : current),
                targets(router).keySet().stream(),
                groups.keySet().stream())
            .flatMap(some -> some.map(String::valueOf));
    for (String key : keys.toList()) {
      if (callStatic("tx.ConnectionFactory", "getConnection", transactionId(), key)
              instanceof Connection enlisted
          && isWritable(enlisted)) {
        return enlisted;
      }
    }
    return router.getConnection();
  }

  /** Has the thread's {@code @DSTransactional} transaction commit or roll back the connection. */
  public static void enlist(String key, Connection connection) {
    Object proxy =
        BeanUtils.instantiateClass(
            requireNonNull(
                ClassUtils.getConstructorIfAvailable(
                    type("tx.ConnectionProxy"), Connection.class, String.class)),
            connection,
            key);
    callStatic("tx.ConnectionFactory", "putConnection", transactionId(), key, proxy);
  }

  static boolean isRouter(DataSource dataSource) {
    return ROUTER != null && ROUTER.isInstance(dataSource);
  }

  @SuppressWarnings("unchecked")
  static Map<String, DataSource> targets(DataSource router) {
    return Map.copyOf((Map<String, DataSource>) requireNonNull(call(router, "getDataSources")));
  }

  static DataSource chosenBy(DataSource router) {
    return (DataSource) requireNonNull(call(router, "determineDataSource"));
  }

  private static boolean isWritable(Connection connection) throws SQLException {
    DatabaseKind dialect = DatabaseKind.find(connection);
    return dialect != null && !connection.isReadOnly() && !dialect.isReplica(connection);
  }

  private static @Nullable Object call(Object target, String name) {
    Method method = requireNonNull(ReflectionUtils.findMethod(target.getClass(), name), name);
    ReflectionUtils.makeAccessible(method);
    return ReflectionUtils.invokeMethod(method, target);
  }

  /** Version 3 takes no transaction id in front, so it gets only the last of the arguments. */
  private static @Nullable Object callStatic(String type, String name, @Nullable Object... all) {
    Method method =
        Arrays.stream(type(type).getMethods())
            .filter(m -> m.getName().equals(name))
            .findFirst()
            .orElseThrow();
    Object[] taken = Arrays.copyOfRange(all, all.length - method.getParameterCount(), all.length);
    return ReflectionUtils.invokeMethod(method, null, taken);
  }

  private static Class<?> type(String name) {
    return ClassUtils.resolveClassName(PACKAGE + name, LOADER);
  }
}
