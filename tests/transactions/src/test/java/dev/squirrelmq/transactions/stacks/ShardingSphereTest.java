package dev.squirrelmq.transactions.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.transactions.Ledgers;
import dev.squirrelmq.transactions.Service;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.shardingsphere.driver.api.yaml.YamlShardingSphereDataSourceFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.support.JdbcTransactionManager;

@Tag("servers")
class ShardingSphereTest {
  private final Database first = Ledgers.mysql();
  private final Database second = Ledgers.mysql();

  @Test
  void aCallInItsTransactionIsRefusedAndRowsFromBeforeAreStillRelayed() {
    Service.Builder service = describe();
    try (Service direct = service.beans(Unsharded.class).start()) {
      direct.outbox().close();
      direct.template("transactionManager").executeWithoutResult(s -> direct.publish("earlier"));
    }

    try (Service app = service.beans(Sharded.class).start()) {
      assertThatThrownBy(
              () -> app.template("transactionManager").executeWithoutResult(s -> app.publish("in")))
          .hasMessageContaining("ShardingSphere");
      app.publish("outside");

      assertThat(app.sent("#")).containsExactlyInAnyOrder("earlier", "outside");
    }
  }

  @Test
  void aListenerStopsTheStart() {
    assertThat(describe(Sharded.class, Listener.class).refusal())
        .contains("Listener.listen", "ShardingSphere", "inbox = false");
  }

  private Service.Builder describe(Class<?>... beans) {
    return Service.of(beans).database("first", first).database("second", second);
  }

  static class Unsharded {
    @Bean
    DataSource dataSource(Environment environment) throws Exception {
      return Ledgers.pool(environment, "first");
    }

    @Bean
    JdbcTransactionManager transactionManager(DataSource dataSource) {
      return new JdbcTransactionManager(dataSource);
    }
  }

  static class Sharded extends Unsharded {
    private static final String RULES =
        """
        rules:
        - !SINGLE
          tables: ["first.*"]
        - !SHARDING
          tables:
            entry:
              actualDataNodes: first.entry, second.entry
        """;

    @Bean
    @Override
    DataSource dataSource(Environment environment) throws Exception {
      return YamlShardingSphereDataSourceFactory.createDataSource(
          new LinkedHashMap<>(
              Map.of(
                  "first", Ledgers.pool(environment, "first"),
                  "second", Ledgers.pool(environment, "second"))),
          RULES.getBytes(StandardCharsets.UTF_8));
    }
  }

  static class Listener {
    @SquirrelListener(subscription = "s", topics = "t")
    public void listen() {}
  }
}
