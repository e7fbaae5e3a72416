package dev.squirrelmq.transactions;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.Unchecked;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

@Tag("servers")
class SchemaPerTenantTest {
  @Nested
  class OnePoolThatSwitchesOnPostgres extends Schemas {
    OnePoolThatSwitchesOnPostgres() {
      super(Ledgers.postgres(), Switching.class, "SET search_path TO %s");
    }

    @Test
    void aRowOutlivesAKillThoughItsTenantStaysSilent() {
      assertARowOutlivesAKillThoughItsTenantStaysSilent();
    }
  }

  @Nested
  class OnePoolThatSwitchesOnMySql extends Schemas {
    OnePoolThatSwitchesOnMySql() {
      super(Ledgers.mysql(), Switching.class, "USE %s");
    }
  }

  @Nested
  class APoolForEachSchemaOnOneUrl extends Schemas {
    APoolForEachSchemaOnOneUrl() {
      super(Ledgers.postgres(), Pools.class, "SET search_path TO %s");
    }
  }

  abstract static class Schemas extends TenantSuite {
    private final Database database;
    private final Class<?> routing;
    private final String use;

    Schemas(Database database, Class<?> routing, String use) {
      this.database = database;
      this.routing = routing;
      this.use = use;
      for (String tenant : List.of("acme", "beta")) {
        database.execute("CREATE SCHEMA " + tenant);
        execute(tenant, Ledgers.DDL);
      }
    }

    @Override
    Class<?> routing() {
      return routing;
    }

    @Override
    Service.Builder configure(Service.Builder service) {
      return service.database("all", database).set("test.use", use);
    }

    @Override
    long number(String tenant, String query) {
      return database.number(query.replace("FROM ", "FROM " + tenant + "."));
    }

    @Override
    final void execute(String tenant, String sql) {
      Unchecked.run(
          () -> {
            try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
              statement.execute(use.formatted(tenant));
              statement.execute(sql);
            }
          });
    }
  }

  /** It never switches a connection back, so a thread without a tenant may get any schema. */
  static class Switching {
    @Bean
    HikariDataSource pool(Environment environment) {
      return Ledgers.pool(environment, "all");
    }

    @Bean
    @Primary
    DataSource dataSource(HikariDataSource pool, Environment environment) {
      return new DelegatingDataSource(pool) {
        @Override
        public Connection getConnection() throws SQLException {
          Connection connection = super.getConnection();
          if (Tenant.current() != null) {
            try (Statement statement = connection.createStatement()) {
              statement.execute(environment.getProperty("test.use").formatted(Tenant.current()));
            }
          }
          return connection;
        }
      };
    }
  }

  static class Pools {
    @Bean
    HikariDataSource acme(Environment environment) {
      return inSchema(environment, "acme");
    }

    @Bean
    HikariDataSource beta(Environment environment) {
      return inSchema(environment, "beta");
    }

    @Bean
    @Primary
    DataSource dataSource(HikariDataSource acme, HikariDataSource beta) {
      var router =
          new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
              return Tenant.current();
            }
          };
      router.setTargetDataSources(Map.of("acme", acme, "beta", beta));
      router.setDefaultTargetDataSource(acme);
      return router;
    }

    private static HikariDataSource inSchema(Environment environment, String schema) {
      HikariDataSource pool = Ledgers.pool(environment, "all");
      pool.setSchema(schema);
      return pool;
    }
  }
}
