package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.spring.datasource.DataSourceCatalog;
import dev.squirrelmq.spring.datasource.DataSourceRouting;
import dev.squirrelmq.spring.setup.NodeConnection;
import dev.squirrelmq.spring.setup.SetupException;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import dev.squirrelmq.spring.transaction.SpringTransactions;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.jdbc.support.JdbcTransactionManager;

/**
 * The inbox. Its table is created after the application's own migrations, since Flyway refuses a
 * schema that has tables before its first run.
 */
@AutoConfiguration
@AutoConfigureOrder(
    Ordered.LOWEST_PRECEDENCE) // After whatever makes a DataSource or Redis connections.
@Import({InboxAutoConfiguration.Jdbc.class, InboxAutoConfiguration.Redis.class})
public final class InboxAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  Inbox squirrelNoInbox(SquirrelProperties settings) {
    SquirrelProperties.Inbox.Type type = settings.inbox().type();
    if (type != null && type != SquirrelProperties.Inbox.Type.NONE) {
      throw new SetupException(
          "squirrel.inbox.type is " + type + ", but the application has no such connection.",
          "JDBC needs a DataSource and spring-jdbc; REDIS needs spring-boot-starter-data-redis.");
    }
    return Inbox.NONE;
  }

  @ConditionalOnClass(JdbcTransactionManager.class)
  @ConditionalOnBean(DataSource.class)
  @ConditionalOnProperty(name = "squirrel.inbox.type", havingValue = "jdbc", matchIfMissing = true)
  static final class Jdbc {
    @Bean
    @Lazy // An application that only publishes needs no table for marks.
    @DependsOnDatabaseInitialization
    Inbox squirrelJdbcInbox(
        NodeConnection connection,
        DataSourceCatalog catalog,
        SpringTransactions transactions,
        BeanFactory beans,
        SquirrelProperties settings) {
      JdbcInbox marks =
          JdbcInbox.builder(connection.squirrel(), catalog.databases())
              .createTables(settings.inbox().createTables())
              .retention(settings.inbox().retention())
              .start();
      return new JdbcInboxes(marks, transactions, catalog, beans);
    }

    /**
     * MyBatis takes new plug-ins safely only before the application runs queries on many threads.
     */
    @Bean
    @ConditionalOnClass(name = "org.apache.ibatis.plugin.Interceptor")
    SmartInitializingSingleton squirrelMyBatisCache(DataSourceCatalog catalog, BeanFactory beans) {
      return () -> {
        if (catalog.beans().stream().anyMatch(DataSourceRouting::routes)) {
          MyBatisCache.install(beans);
        }
      };
    }
  }

  @ConditionalOnClass(RedisConnectionFactory.class)
  @ConditionalOnBean(RedisConnectionFactory.class)
  static final class Redis {
    @Bean
    @Lazy
    @ConditionalOnMissingBean
    @ConditionalOnProperty(
        name = "squirrel.inbox.type",
        havingValue = "redis",
        matchIfMissing = true)
    Inbox squirrelRedisInbox(
        NodeConnection connection,
        RedisConnectionFactory connections,
        SquirrelProperties settings) {
      return LeasingInbox.start(connection.squirrel(), connections, settings.inbox());
    }
  }
}
