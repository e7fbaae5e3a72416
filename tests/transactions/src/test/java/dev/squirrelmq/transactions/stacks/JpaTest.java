package dev.squirrelmq.transactions.stacks;

import static dev.squirrelmq.transactions.Ledgers.count;
import static dev.squirrelmq.transactions.Service.afterCommit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.transactions.Ledgers;
import dev.squirrelmq.transactions.Scripts;
import dev.squirrelmq.transactions.Service;
import dev.squirrelmq.transactions.Tenant;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Hibernate on a router for the tenants' orders, and on a second DataSource for billing. */
@Tag("servers")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JpaTest {
  private final Database shared = Ledgers.mysql();
  private final Database acme = Ledgers.mysql();
  private final Database billing = Ledgers.postgres();
  private final Service app = describe(Listeners.class).start();

  @AfterAll
  void stop() {
    app.close();
  }

  @Test
  void aPublishFollowsTheInnermostTransaction() {
    TransactionTemplate inBilling = app.template("billingTx");

    Tenant.as(
        "acme",
        () -> {
          app.template("ordersTx")
              .executeWithoutResult(
                  outer -> {
                    inBilling.executeWithoutResult(
                        inner -> {
                          app.publish("jpa.inner-undone");
                          inner.setRollbackOnly();
                        });
                    app.publish("jpa.outer");
                  });
          app.template("ordersTx")
              .executeWithoutResult(
                  outer -> {
                    write("ordersUnit", "undone");
                    inBilling.executeWithoutResult(
                        inner -> {
                          app.publish("jpa.inner");
                          afterCommit(() -> app.publish("jpa.after-commit"));
                        });
                    app.publish("jpa.outer-undone");
                    outer.setRollbackOnly();
                  });
        });

    assertThat(app.sent("jpa.*"))
        .containsExactlyInAnyOrder("jpa.outer", "jpa.inner", "jpa.after-commit");
    assertThat(count(acme, "undone")).isZero();
  }

  @Test
  void aListenerWritesOnceInTheDatabaseOfItsTransaction() {
    app.handle("orders", "acme", call -> write("ordersUnit", "once")).repeat();
    app.handle("billing", call -> write("billingUnit", "once")).repeat();

    assertThat(List.of(count(shared, "once"), count(acme, "once"), count(billing, "once")))
        .containsExactly(0L, 1L, 1L);
  }

  @Test
  void behindARouterAListenerWithoutATransactionOfItsOwnStopsTheStart() {
    assertThat(describe(Undeclared.class).refusal())
        .contains("Undeclared.listen", "routes", "Put @Transactional on the method");
  }

  @Test
  void aCallThatJoinsATransactionAfterItsEndIsSent() {
    TransactionTemplate orders = app.template("ordersTx");
    Runnable late = () -> orders.executeWithoutResult(joined -> app.publish("late"));

    orders.executeWithoutResult(
        status -> {
          afterCommit(late);
          Service.afterCompletion(late);
        });

    assertThat(app.sent("late")).hasSize(2);
  }

  @Test
  void behindALazyProxyTheListenersFirstStatementChoosesTheDatabase() {
    try (Service lazy = describe(Listeners.class).set("test.lazy", true).start()) {
      Runnable write = () -> write(lazy, "ordersUnit", "lazy");

      lazy.handle("orders", call -> Tenant.as("acme", write)).repeat();
      assertThat(List.of(count(shared, "lazy"), count(acme, "lazy"))).containsExactly(0L, 1L);

      assertThat(lazy.handle("orders", call -> write.run()).repeat().calls()).isOne();
      assertThat(count(shared, "lazy")).isOne();
    }
  }

  @Test
  void withHibernatesOwnTenantsAListenerWithoutATransactionOfItsOwnStopsTheStart() {
    Service.Builder service =
        Service.of(HibernateTenants.class, Undeclared.class).database("shared", shared);

    assertThat(service.refusal()).contains("Undeclared.listen", "Put @Transactional on the method");
  }

  private void write(String unit, String note) {
    write(app, unit, note);
  }

  private static void write(Service service, String unit, String note) {
    SharedEntityManagerCreator.createSharedEntityManager(
            service.context().getBean(unit, EntityManagerFactory.class))
        .createNativeQuery("INSERT INTO entry (note) VALUES (?1)")
        .setParameter(1, note)
        .executeUpdate();
  }

  private Service.Builder describe(Class<?> beans) {
    return Service.of(Units.class, beans)
        .database("shared", shared)
        .database("acme", acme)
        .database("billing", billing);
  }

  static class Units {
    @Bean
    Tenant tenant() {
      return new Tenant();
    }

    @Bean
    @Primary
    DataSource orders(Environment environment) {
      var router =
          new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
              return Tenant.current();
            }
          };
      router.setTargetDataSources(Map.of("acme", Ledgers.pool(environment, "acme")));
      router.setDefaultTargetDataSource(Ledgers.pool(environment, "shared"));
      router.afterPropertiesSet();
      return environment.containsProperty("test.lazy")
          ? new LazyConnectionDataSourceProxy(router)
          : router;
    }

    @Bean
    DataSource billing(Environment environment) {
      return Ledgers.pool(environment, "billing");
    }

    @Bean
    @Primary
    LocalContainerEntityManagerFactoryBean ordersUnit(DataSource orders) {
      return unit(orders);
    }

    @Bean
    LocalContainerEntityManagerFactoryBean billingUnit(@Qualifier("billing") DataSource billing) {
      return unit(billing);
    }

    @Bean
    @Primary
    JpaTransactionManager ordersTx(EntityManagerFactory ordersUnit) {
      return new JpaTransactionManager(ordersUnit);
    }

    @Bean
    JpaTransactionManager billingTx(@Qualifier("billingUnit") EntityManagerFactory unit) {
      return new JpaTransactionManager(unit);
    }

    private static LocalContainerEntityManagerFactoryBean unit(DataSource dataSource) {
      var unit = new LocalContainerEntityManagerFactoryBean();
      unit.setDataSource(dataSource);
      unit.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
      unit.setPackagesToScan(JpaTest.class.getPackageName());
      return unit;
    }
  }

  static class Listeners {
    private final Scripts scripts;

    Listeners(Scripts scripts) {
      this.scripts = scripts;
    }

    @Transactional
    @SquirrelListener(subscription = "orders", topics = "orders", maxAttempts = "1")
    public void orders(String script) throws Exception {
      scripts.run(script);
    }

    @Transactional("billingTx")
    @SquirrelListener(subscription = "billing", topics = "billing", maxAttempts = "1")
    public void billing(String script) throws Exception {
      scripts.run(script);
    }
  }

  static class HibernateTenants {
    @Bean
    DataSource pool(Environment environment) {
      return Ledgers.pool(environment, "shared");
    }

    @Bean
    LocalContainerEntityManagerFactoryBean unit(DataSource pool) {
      var unit = Units.unit(pool);
      unit.setJpaPropertyMap(
          Map.of("hibernate.multi_tenant_connection_provider", new TenantConnections(pool)));
      return unit;
    }

    @Bean
    JpaTransactionManager transactionManager(EntityManagerFactory unit) {
      return new JpaTransactionManager(unit);
    }
  }

  static class TenantConnections
      extends AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String> {
    private static final long serialVersionUID = 1L;

    private final transient DataSource pool;

    TenantConnections(DataSource pool) {
      this.pool = pool;
    }

    @Override
    protected DataSource selectAnyDataSource() {
      return pool;
    }

    @Override
    protected DataSource selectDataSource(String tenant) {
      return pool;
    }
  }

  static class Undeclared {
    @SquirrelListener(subscription = "s", topics = "t")
    public void listen() {}
  }
}
