package dev.squirrelmq.spring.transaction;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.spring.setup.Link;
import dev.squirrelmq.spring.setup.SetupException;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import java.time.InstantSource;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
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
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.interceptor.TransactionAttributeSource;

/**
 * The outbox and the inbox. Their tables are created after the application's own migrations, since
 * Flyway refuses a schema that has tables before its first run.
 */
@AutoConfiguration
@AutoConfigureOrder(
    Ordered.LOWEST_PRECEDENCE) // After whatever makes a DataSource or Redis connections.
@Import({TransactionAutoConfiguration.Jdbc.class, TransactionAutoConfiguration.Redis.class})
public final class TransactionAutoConfiguration {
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
  static final class Jdbc {
    @Bean
    @Lazy(false) // Rows from an earlier run must not wait for the first publish.
    @DependsOnDatabaseInitialization
    @ConditionalOnProperty(
        name = {"squirrel.enabled", "squirrel.outbox.enabled"},
        matchIfMissing = true)
    Outbox squirrelOutbox(
        Sender sender,
        ObjectProvider<DataSource> dataSources,
        SquirrelProperties settings,
        Environment environment,
        BeanFactory beans,
        @Qualifier(SquirrelProperties.CLOCK) ObjectProvider<InstantSource> clock) {
      SpringTransactions transactions = SpringTransactions.of(dataSources);
      return Outbox.builder(sender.squirrel(), transactions.dataSource())
          .name(environment.getProperty("spring.application.name", mainPackage(beans)))
          .transactions(transactions)
          .createTables(settings.outbox().createTables())
          .clock(clock.getIfAvailable(InstantSource::system))
          .start();
    }

    /** Unnamed services on one database must not relay each other's rows under their own keys. */
    private static String mainPackage(BeanFactory beans) {
      List<String> packages =
          AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of();
      return packages.isEmpty() ? "application" : packages.get(0);
    }

    @Bean
    @Lazy // An application that only publishes needs no table for marks.
    @DependsOnDatabaseInitialization
    @ConditionalOnProperty(
        name = "squirrel.inbox.type",
        havingValue = "jdbc",
        matchIfMissing = true)
    Inbox squirrelJdbcInbox(
        Link link,
        ObjectProvider<DataSource> dataSources,
        ObjectProvider<PlatformTransactionManager> managers,
        ObjectProvider<TransactionAttributeSource> annotations,
        SquirrelProperties settings) {
      SpringTransactions transactions = SpringTransactions.of(dataSources);
      return new TransactionalInbox(
          JdbcInbox.builder(link.squirrel(), transactions.dataSource())
              .createTables(settings.inbox().createTables())
              .retention(settings.inbox().retention()),
          transactions,
          managers.getIfAvailable(() -> new JdbcTransactionManager(transactions.dataSource())),
          annotations.getIfUnique());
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
        Link link, RedisConnectionFactory connections, SquirrelProperties settings) {
      return LeasingInbox.start(link.squirrel(), connections, settings.inbox());
    }
  }
}
