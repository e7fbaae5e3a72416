package dev.squirrelmq.spring.inbox;

import java.util.Objects;
import org.apache.ibatis.cache.CacheKey;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;
import org.apache.ibatis.session.SqlSessionFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * MyBatis keeps one session for a transaction, and answers a repeated query from that session's
 * cache. Its executors {@code REUSE} and {@code BATCH} also keep statements. On a {@link
 * RoutedConnection} either could be another database's, so there this plug-in lets each call start
 * afresh, as it would without a transaction.
 */
@Intercepts({
  @Signature(
      type = Executor.class,
      method = "update",
      args = {MappedStatement.class, Object.class}),
  @Signature(
      type = Executor.class,
      method = "query",
      args = {MappedStatement.class, Object.class, RowBounds.class, ResultHandler.class}),
  @Signature(
      type = Executor.class,
      method = "query",
      args = {
        MappedStatement.class,
        Object.class,
        RowBounds.class,
        ResultHandler.class,
        CacheKey.class,
        BoundSql.class
      })
})
final class MyBatisCache implements Interceptor {
  private static final ThreadLocal<Boolean> IN_CALL = ThreadLocal.withInitial(() -> false);

  private MyBatisCache() {}

  static void install(BeanFactory beans) {
    for (SqlSessionFactory factory : beans.getBeanProvider(SqlSessionFactory.class)) {
      if (factory.getConfiguration().getInterceptors().stream()
          .noneMatch(MyBatisCache.class::isInstance)) {
        factory.getConfiguration().addInterceptor(new MyBatisCache());
      }
    }
  }

  @Override
  public @Nullable Object intercept(Invocation call) throws Exception {
    if (TransactionSynchronizationManager.getResourceMap().values().stream()
        .noneMatch(RoutedConnection.class::isInstance)) {
      return call.proceed();
    }
    Executor executor = (Executor) call.getTarget();
    executor.clearLocalCache();
    if (IN_CALL.get()) {
      // A result handler calls from inside a query, whose statement must stay open.
      return call.proceed();
    }
    IN_CALL.set(true);
    Object result = null;
    try {
      result = call.proceed();
      return result;
    } finally {
      IN_CALL.remove();
      if (!isInDeliberateBatch((MappedStatement) call.getArgs()[0], result)) {
        executor.flushStatements();
      }
    }
  }

  /** Such a session stays on one connection without the inbox too. */
  private static boolean isInDeliberateBatch(MappedStatement statement, @Nullable Object result) {
    return Objects.equals(result, BatchExecutor.BATCH_UPDATE_RETURN_VALUE)
        && statement.getConfiguration().getDefaultExecutorType() != ExecutorType.BATCH;
  }
}
