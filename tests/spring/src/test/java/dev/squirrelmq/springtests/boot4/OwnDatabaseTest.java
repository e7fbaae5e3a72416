package dev.squirrelmq.springtests.boot4;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.springtests.Application;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.MySql;
import dev.squirrelmq.testbed.Postgres;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two instances of a service are a cluster on the service's own database. */
@Tag("servers")
class OwnDatabaseTest {
  @Test
  void onMySql() {
    assertClusterBesideTheService(MySql.shared().newDatabase(), "${spring.datasource.url}");
  }

  @Test
  void onPostgres() {
    assertClusterBesideTheService(
        Postgres.shared().newDatabase(), "${spring.datasource.url}?currentSchema=squirrel_mq");
  }

  private static void assertClusterBesideTheService(Database database, String url) {
    try (var one = instance(database, url).start();
        var other = instance(database, url).start()) {
      database.execute("CREATE TABLE message (own INT PRIMARY KEY)");
      assertThat(one.getBeansOfType(DataSource.class)).hasSize(1);
      Squirrel consumer = other.getBean(Squirrel.class);
      consumer
          .subscriptions()
          .put("s", SubscriptionSettings.builder(TargetSettings.pull(), "t").build());
      // The node has connections of its own, so it needs nothing from the service's pool.
      other.getBean(HikariDataSource.class).close();
      var pull =
          consumer
              .inlet("s")
              .pull(new Inlet.Request(1, Duration.ofMinutes(1), Duration.ofMinutes(1)));

      String id = one.getBean(Squirrel.class).publish("t", "text").id();

      assertThat(Futures.await(pull))
          .extracting(delivery -> delivery.message().id())
          .containsExactly(id);
      assertThat(database.number("SELECT count(*) FROM flyway_schema_history")).isEqualTo(1);
      assertThat(database.number("SELECT count(*) FROM migrated_by_the_application")).isZero();
      assertThat(database.number("SELECT count(*) FROM message")).isZero();
    }
  }

  private static Application instance(Database database, String url) {
    return Application.of()
        .jdbc(database)
        .with("flyway")
        .set("squirrel.admin-token", "a-token-for-this-test")
        .set("squirrel.database.url", url)
        .set("squirrel.database.username", "${spring.datasource.username}")
        .set("squirrel.database.password", "${spring.datasource.password}");
  }
}
