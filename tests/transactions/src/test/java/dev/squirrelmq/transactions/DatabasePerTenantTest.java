package dev.squirrelmq.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.spring.TenantDataSources;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.MySql;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.sql.Connection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** An AbstractRoutingDataSource over MySQL and PostgreSQL, with no default target. */
@Tag("servers")
class DatabasePerTenantTest extends TenantSuite {
  private final Map<String, Database> tenants =
      Map.of("acme", Ledgers.postgres(), "beta", Ledgers.mysql());

  @Override
  Class<?> routing() {
    return Routing.class;
  }

  @Override
  Service.Builder configure(Service.Builder service) {
    tenants.forEach(service::database);
    return service;
  }

  @Override
  long number(String tenant, String query) {
    return tenants.get(tenant).number(query);
  }

  @Override
  void execute(String tenant, String sql) {
    tenants.get(tenant).execute(sql);
  }

  @Test
  void aRowOutlivesAKillThoughItsTenantStaysSilent() {
    assertARowOutlivesAKillThoughItsTenantStaysSilent();
  }

  @Test
  void aTenantThatIsAddedAtRunTimeIsRelayedAlsoByAnInstanceThatItSendsNothingThrough() {
    Database late = Ledgers.mysql();
    Service.Builder service = configure(Service.of(Routing.class, Manager.class, Methods.class));
    try (TcpProxy outage = TcpProxy.to(Service.node().port());
        Service other = service.start()) {
      outage.down();
      try (Service first =
          service.set("squirrel.url", outage.url()).set("squirrel.retry-for", "0s").start()) {
        first.bean(Router.class).add("late", Ledgers.pool(late));
        Tenant.as("late", () -> first.bean(Methods.class).transaction(() -> first.publish("late")));
        assertThat(first.outbox().statusByDatabase().get("dataSource[late]").waiting()).isOne();
      }

      other.bean(Router.class).add("late", Ledgers.pool(late));

      assertThat(Wait.until(() -> other.arrived("late"), topics -> !topics.isEmpty())).hasSize(1);
    }
  }

  @Test
  void aTenantWhoseDatabaseIsDownIsReportedAndHoldsUpNoOther() {
    try (TcpProxy outage = TcpProxy.to(MySql.shared().port());
        Service service =
            configure(Service.of(Routing.class, Manager.class, Methods.class)).start()) {
      outage.down();
      service.bean(Router.class).add("down", Ledgers.pool(tenants.get("beta").through(outage)));

      Tenant.as("acme", () -> service.bean(Methods.class).transaction(() -> service.publish("up")));

      assertThat(service.sent("up")).hasSize(1);
      assertThat(service.outbox().unreachable()).containsOnlyKeys("dataSource[down]");
    }
  }

  @Test
  void aRouterThatHidesItsPoolsIsRefusedUntilTheApplicationListsThem() {
    Service.Builder service = configure(Service.of(Hiding.class, Manager.class, Methods.class));
    try (Service unlisted = service.start()) {
      Methods methods = unlisted.bean(Methods.class);
      assertThatThrownBy(
              () -> Tenant.as("beta", () -> methods.transaction(() -> unlisted.publish("hidden"))))
          .hasMessageContaining("TenantDataSources");
    }

    try (Service listed =
        service.beans(Hiding.class, Listing.class, Manager.class, Methods.class).start()) {
      Tenant.as(
          "beta", () -> listed.bean(Methods.class).transaction(() -> listed.publish("hidden")));
      assertThat(listed.sent("hidden")).hasSize(1);
    }
  }

  @Test
  void behindALazyProxyTheListenersFirstStatementChoosesTheDatabase() {
    Service.Builder lazy = configure(Service.of(Lazy.class, Manager.class, Listeners.class));
    try (Service service = lazy.start()) {
      DataSource dataSource = service.bean(DataSource.class);

      service
          .handle(
              "transactional",
              "acme",
              call -> {
                Tenant.as("beta", () -> Ledgers.write(dataSource, "lazy"));
                Ledgers.write(dataSource, "lazy");
              })
          .repeat();
    }

    assertThat(count("beta", "lazy")).isEqualTo(2);
    assertThat(count("acme", "lazy")).isZero();
    assertThat(lazy.beans(Lazy.class, Manager.class, RequiringNew.class).refusal())
        .contains("RequiringNew.listen", "Remove that propagation");
  }

  static class Lazy extends Routing {
    @Bean
    @Primary
    DataSource lazy(Router router) {
      // Without these defaults, Spring 5 asks a connection for them, and the router has no route.
      var lazy = new LazyConnectionDataSourceProxy();
      lazy.setTargetDataSource(router);
      lazy.setDefaultAutoCommit(true);
      lazy.setDefaultTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      return lazy;
    }
  }

  static class RequiringNew {
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @SquirrelListener(subscription = "new", topics = "new")
    public void listen() {}
  }

  static class Router extends AbstractRoutingDataSource implements AutoCloseable {
    final Map<String, HikariDataSource> pools = new ConcurrentHashMap<>();

    Router(Environment environment) {
      add("acme", Ledgers.pool(environment, "acme"));
      add("beta", Ledgers.pool(environment, "beta"));
    }

    void add(String tenant, HikariDataSource pool) {
      pools.put(tenant, pool);
      setTargetDataSources(new HashMap<>(pools));
      afterPropertiesSet();
    }

    @Override
    protected Object determineCurrentLookupKey() {
      return Tenant.current();
    }

    @Override
    public void close() {
      pools.values().forEach(HikariDataSource::close);
    }
  }

  static class Routing {
    @Bean
    Router dataSource(Environment environment) {
      return new Router(environment);
    }
  }

  static class Hiding {
    @Bean
    Router dataSource(Environment environment) {
      return new Router(environment) {
        @Override
        public void afterPropertiesSet() {}

        @Override
        protected DataSource determineTargetDataSource() {
          return pools.get(Tenant.current());
        }
      };
    }
  }

  static class Listing {
    @Bean
    TenantDataSources tenantDataSources(Router router) {
      return () -> router.pools;
    }
  }
}
