package dev.squirrelmq.springtests.boot4;

import static dev.squirrelmq.DeliveryState.DEAD;
import static dev.squirrelmq.DeliveryState.DELIVERED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Key;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.server.Node;
import dev.squirrelmq.springtests.Application;
import dev.squirrelmq.springtests.ContextSuite;
import dev.squirrelmq.springtests.ListenerSuite;
import dev.squirrelmq.springtests.OneApplication;
import dev.squirrelmq.springtests.PushSuite;
import dev.squirrelmq.springtests.TransactionSuite;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Receiver;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** The same application code, with the node inside, under the versions that Boot imposes. */
class MergedTest extends OneApplication
    implements ListenerSuite, ContextSuite, TransactionSuite, PushSuite {
  private final Receiver left = Receiver.start();
  private final Receiver right = Receiver.start();

  @Override
  protected Application describe() {
    return PushSuite.guarded(
            Application.of(
                ListenerSuite.Methods.class,
                ContextSuite.Methods.class,
                TransactionSuite.Methods.class,
                PushSuite.Methods.class))
        .merged()
        .jdbc(Application.h2())
        .with("actuator", "flyway", "cloud")
        .set("squirrel.port", 0)
        .set("squirrel.maxBodySize", "64KiB")
        .set("spring.cloud.discovery.client.simple.instances.billing[0].uri", left.url())
        .set("spring.cloud.discovery.client.simple.instances.billing[1].uri", right.url());
  }

  @AfterAll
  @Override
  protected void stop() {
    super.stop();
    left.close();
    right.close();
  }

  @Test
  void theNodeTakesTheApplicationsSettingsAndServesItsApiAndConsole() {
    Node node = bean(Node.class);
    Api admin = new Api(node.url()).token(node.adminToken());

    assertThat(admin.get("/v1/subscriptions/orders").ok().at("/target/type").asText())
        .isEqualTo("pull");
    admin.post("/v1/topics/large/messages", new byte[64 * 1024 + 1]).expect(413);
    assertThat(admin.get("/").expect(200).text()).containsIgnoringCase("<html");
    assertThat(admin.get("/metrics").expect(200).text()).contains("squirrel_");
  }

  @Test
  void theApplicationsFlywayRunsItsOwnMigrationsAndNoneOfSquirrels() {
    assertThat(
            bean(JdbcTemplate.class)
                .queryForList(
                    "SELECT \"script\" FROM \"flyway_schema_history\" WHERE \"type\" = 'SQL'",
                    String.class))
        .containsExactly("V1__own_table.sql");
  }

  @Test
  void aPushToAServiceNameIsSpreadOverItsInstances() {
    bind(squirrel(), "billing", "lb://billing/hooks/in?v=1");

    for (int i = 0; i < 4; i++) {
      await(DELIVERED, squirrel().publish("billing", "text", message -> message.tenant("acme")));
    }

    assertThat(left.requests()).hasSize(2);
    assertThat(right.requests()).hasSize(2);
    assertThat(left.requests().get(0).path()).startsWith("/hooks/in");
    assertThat(left.requests().get(0).header("Squirrel-Tenant")).isEqualTo("acme");
  }

  @Test
  void aServiceWithoutInstancesIsAFailedAttempt() {
    bind(squirrel(), "absent", "lb://absent/hook");

    Trace.Leg leg = await(DEAD, squirrel().publish("absent", "text"));

    assertThat(leg.attempts().get(0).error()).isEqualTo("the service absent has no instance");
  }

  @Test
  void aThirdPartyCannotNameAService() {
    Key partner = squirrel().keys().put("partner", Key.Settings.client(List.of(), List.of("#")));
    Squirrel asPartner = bean(Node.class).engine().authenticate(partner.token(), null).join();

    assertThatThrownBy(() -> bind(asPartner, "theirs", "lb://billing/admin"))
        .isInstanceOf(SquirrelException.Forbidden.class)
        .hasMessageContaining("privateTargets");
    assertThatThrownBy(() -> bind(squirrel(), "ported", "lb://billing:80/hook"))
        .hasMessageContaining("lb://SERVICE/path");
  }

  static void bind(Squirrel squirrel, String name, String url) {
    RetryPolicy once = new RetryPolicy(1, null, null, null);
    squirrel
        .subscriptions()
        .put(
            name, SubscriptionSettings.builder(TargetSettings.http(url), name).retry(once).build());
  }
}
