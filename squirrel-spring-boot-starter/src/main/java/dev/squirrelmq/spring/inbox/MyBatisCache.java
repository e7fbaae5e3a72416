package dev.squirrelmq.spring.inbox;

import org.apache.ibatis.cache.CacheKey;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;
import org.apache.ibatis.session.SqlSessionFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * MyBatis keeps one session for a transaction, and answers a repeated query from that session's
 * cache. On a {@link RoutedConnection} the answer could be another database's, so this plug-in
 * empties the cache before each query there.
 */
@Intercepts({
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
  public @Nullable Object intercept(Invocation query) throws Exception {
    if (TransactionSynchronizationManager.getResourceMap().values().stream()
        .anyMatch(RoutedConnection.class::isInstance)) {
      ((Executor) query.getTarget()).clearLocalCache();
    }
    return query.proceed();
  }
}
