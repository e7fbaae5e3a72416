package dev.squirrelmq.spring.datasource;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Looks through wrappers and routers. A <em>router</em> shows its targets. An <em>opaque</em> data
 * source has a {@code getConnection} of the application's own, which may lead anywhere.
 */
public final class DataSourceRouting {
  /** Pools, drivers and decorators, whose {@code getConnection} picks no database by itself. */
  private static final List<String> TRANSPARENT =
      List.of(
          "org.springframework.",
          "com.baomidou.",
          "com.zaxxer.",
          "com.alibaba.druid.",
          "org.apache.commons.dbcp",
          "org.apache.tomcat.",
          "org.apache.shardingsphere.",
          "com.mchange.",
          "io.agroal.",
          "oracle.ucp.",
          "com.atomikos.",
          "org.h2.",
          "org.postgresql.",
          "com.mysql.",
          "org.mariadb.",
          "com.p6spy.",
          "net.ttddyy.",
          "com.github.gavlyukovskiy.",
          "io.opentelemetry.",
          "io.seata.",
          "org.apache.seata.");

  private static final ClassValue<Boolean> OPAQUE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          String owner = ClassUtils.getMethod(type, "getConnection").getDeclaringClass().getName();
          return TRANSPARENT.stream().noneMatch(owner::startsWith)
              || UserCredentialsDataSourceAdapter.class.isAssignableFrom(type);
        }
      };

  private static final Method CURRENT_TARGET =
      requireNonNull(
          ReflectionUtils.findMethod(AbstractRoutingDataSource.class, "determineTargetDataSource"));

  static {
    ReflectionUtils.makeAccessible(CURRENT_TARGET);
  }

  private DataSourceRouting() {}

  /** Whether two connections from it may lead to different databases or schemas. */
  public static boolean routes(DataSource dataSource) {
    DataSource core = unwrap(dataSource);
    return isOpaque(core) || targets(core) != null;
  }

  public static boolean isOpaque(DataSource dataSource) {
    return OPAQUE.get(AopUtils.getTargetClass(dataSource));
  }

  /** Whether it picks its database at the first statement, and not when a transaction begins. */
  public static boolean isLazy(DataSource dataSource) {
    DataSource wrapped = wrappedBy(dataSource);
    return dataSource instanceof LazyConnectionDataSourceProxy
        || (wrapped != null && isLazy(wrapped));
  }

  /** The pool, or the opaque data source, that the thread would get a connection from now. */
  public static DataSource currentTarget(DataSource dataSource) {
    DataSource core = unwrap(dataSource);
    DataSource target = isOpaque(core) ? null : chosenBy(core);
    return target == null ? core : currentTarget(target);
  }

  /** The first router, pool or opaque data source behind the wrappers. */
  static DataSource unwrap(DataSource dataSource) {
    boolean proxy = AopProxyUtils.getSingletonTarget(dataSource) != null;
    DataSource wrapped = proxy || !isOpaque(dataSource) ? wrappedBy(dataSource) : null;
    return wrapped == null ? dataSource : unwrap(wrapped);
  }

  /** The first router or pool, even behind opaque wrappers. */
  static DataSource innermost(DataSource dataSource) {
    DataSource wrapped = wrappedBy(dataSource);
    return wrapped == null ? dataSource : innermost(wrapped);
  }

  /** A router's targets by their keys; null for anything else. */
  static @Nullable Map<String, DataSource> targets(DataSource dataSource) {
    if (dataSource instanceof AbstractRoutingDataSource router) {
      Map<String, DataSource> targets = new LinkedHashMap<>();
      try {
        router.getResolvedDataSources().forEach((key, pool) -> targets.put("" + key, pool));
      } catch (IllegalStateException unresolved) {
        // It has turned afterPropertiesSet off, and keeps its pools in a map of its own.
      }
      DataSource fallback = router.getResolvedDefaultDataSource();
      if (fallback != null) {
        targets.put(targets.containsKey("default") ? "(default)" : "default", fallback);
      }
      return targets;
    }
    return DynamicDatasource.isRouter(dataSource) ? DynamicDatasource.targets(dataSource) : null;
  }

  /** The target that a router picks for this thread; null for anything else. */
  static @Nullable DataSource chosenBy(DataSource dataSource) {
    if (dataSource instanceof AbstractRoutingDataSource) {
      return (DataSource) ReflectionUtils.invokeMethod(CURRENT_TARGET, dataSource);
    }
    return DynamicDatasource.isRouter(dataSource) ? DynamicDatasource.chosenBy(dataSource) : null;
  }

  private static @Nullable DataSource wrappedBy(DataSource dataSource) {
    if (AopProxyUtils.getSingletonTarget(dataSource) instanceof DataSource target) {
      return target;
    }
    if (dataSource instanceof AbstractRoutingDataSource || DynamicDatasource.isRouter(dataSource)) {
      return null;
    }
    if (dataSource instanceof DelegatingDataSource wrapper) {
      return wrapper.getTargetDataSource();
    }
    DataSource router = behind(dataSource, AbstractRoutingDataSource.class);
    Class<? extends DataSource> dynamic = DynamicDatasource.ROUTER;
    return router == null && dynamic != null ? behind(dataSource, dynamic) : router;
  }

  private static @Nullable DataSource behind(
      DataSource decorator, Class<? extends DataSource> type) {
    try {
      return decorator.isWrapperFor(type) ? decorator.unwrap(type) : null;
    } catch (SQLException | RuntimeException notAWrapper) {
      return null;
    }
  }
}
