package dev.squirrelmq.transactions;

import static dev.squirrelmq.transactions.Service.fail;
import static dev.squirrelmq.transactions.Service.failing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** What holds for the tenants acme and beta, however a subclass keeps them apart. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TenantSuite {
  Service app;
  private Methods in;

  /** The bean class that declares the routing data source. */
  abstract Class<?> routing();

  abstract Service.Builder configure(Service.Builder service);

  /** Runs a query in the tenant's own database or schema, without the application. */
  abstract long number(String tenant, String query);

  abstract void execute(String tenant, String sql);

  @BeforeAll
  void start() {
    app = configure(Service.of(routing(), Manager.class, Methods.class, Listeners.class)).start();
    in = app.bean(Methods.class);
  }

  @AfterAll
  void stop() {
    app.close();
  }

  @Test
  void aTenantsPublishIsSentIfAndOnlyIfItsTransactionCommits() {
    Tenant.as("acme", () -> in.transaction(() -> readWriteAndPublish("commit.acme")));
    Tenant.as(
        "beta",
        () -> {
          failing(
              () ->
                  in.transaction(
                      () -> {
                        readWriteAndPublish("commit.undone");
                        fail();
                      }));
          // The transaction stays with the tenant that it began with.
          in.transaction(() -> Tenant.as("acme", () -> readWriteAndPublish("commit.beta")));
          in.readOnly(() -> app.publish("commit.read-only"));
        });

    assertThat(app.sent("commit.*"))
        .containsExactlyInAnyOrder("commit.acme", "commit.beta", "commit.read-only");
    assertThat(count("beta", "commit.beta")).isOne();
    assertThat(app.outbox().unreachable()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "transactional"})
  void aListenerWritesOnceForTheMessagesTenant(String listener) {
    String note = "once." + listener;

    Service.Handled handled =
        app.handle(
                listener,
                "beta",
                call -> {
                  readWriteAndPublish(note);
                  if (call == 1) {
                    fail();
                  }
                })
            .repeat();

    assertThat(handled.calls()).isEqualTo(2);
    assertThat(count("beta", note)).isOne();
    assertThat(count("acme", note)).isZero();
    assertThat(app.sent(note)).hasSize(1);
  }

  @Test
  void aListenerThatChoosesItsTenantsItselfWritesWhereItWouldWithoutTheInbox() {
    app.handle(
            "plain",
            call -> {
              Tenant.as("acme", () -> write("chosen.acme"));
              Tenant.as(
                  "beta",
                  () -> in.transaction(() -> Tenant.as("acme", () -> write("chosen.pinned"))));
              Runnable undone =
                  () -> {
                    readWriteAndPublish("chosen.undone");
                    fail();
                  };
              Tenant.as("beta", () -> failing(() -> in.nested(undone)));
              if (call == 1) {
                fail();
              }
            })
        .repeat();

    assertThat(count("acme", "chosen.acme")).isOne();
    assertThat(count("beta", "chosen.pinned")).isOne();
    assertThat(count("acme", "chosen.pinned")).isZero();
    assertThat(count("beta", "chosen.undone")).isZero();
    assertThat(app.sent("chosen.*")).isEmpty();
  }

  @Test
  void aCrashBetweenTheCommitsOfTwoTenantsRepeatsNeithersWrites() {
    Service.Handled handled =
        app.handle(
            "plain",
            "beta",
            call -> {
              Tenant.as("acme", () -> write("between"));
              write("between");
            });
    // What a crash leaves, since the message's own tenant commits last.
    execute("beta", "DELETE FROM entry WHERE note = 'between'");
    execute("beta", "DELETE FROM squirrel_inbox WHERE message_id = '" + handled.id() + "'");

    handled.repeat();

    assertThat(count("acme", "between")).isOne();
    assertThat(count("beta", "between")).isOne();
  }

  @Test
  void aCrashAfterTheOnlyCommitWithWritesEndsTheNextCallBeforeItsFirstStatement() {
    JdbcTemplate jdbc = new JdbcTemplate(app.bean(DataSource.class));
    Service.Handled handled =
        app.handle(
            "plain",
            "beta",
            call ->
                Tenant.as(
                    "acme",
                    () -> {
                      assertThat(jdbc.queryForList("SELECT * FROM entry WHERE note = 'only'"))
                          .isEmpty();
                      write("only");
                    }));
    execute("beta", "DELETE FROM squirrel_inbox WHERE message_id = '" + handled.id() + "'");

    assertThat(handled.repeat().errors()).isEmpty();
    assertThat(count("acme", "only")).isOne();
  }

  /** Not a test of its own, since a second JVM is slow to start. */
  void assertARowOutlivesAKillThoughItsTenantStaysSilent() {
    Service.Builder service = configure(Service.of());
    try (TcpProxy outage = TcpProxy.to(Service.node().port())) {
      outage.down();
      service.beans(routing(), Manager.class, Methods.class, PublishingAtStart.class);
      try (ChildProcess first = service.set("squirrel.url", outage.url()).startProcess()) {
        first.await("its commit", () -> first.output().contains("committed"));
        first.end("KILL");
      }
      try (Service waiting =
          service.beans(routing(), Manager.class).set("squirrel.retry-for", "0s").start()) {
        assertThat(waiting.outbox().status().waiting()).isOne();
      }
    }

    try (Service second = service.set("squirrel.url", Service.node().url()).start()) {
      assertThat(Wait.until(() -> second.arrived("killed"), topics -> !topics.isEmpty()))
          .hasSize(1);
    }
  }

  long count(String tenant, String note) {
    return number(tenant, "SELECT COUNT(*) FROM entry WHERE note = '" + note + "'");
  }

  /** The read fixes the transaction's snapshot, which may be older than the outbox's table. */
  void readWriteAndPublish(String topic) {
    new JdbcTemplate(app.bean(DataSource.class)).queryForList("SELECT * FROM entry");
    write(topic);
    app.publish(topic);
  }

  private void write(String note) {
    Ledgers.write(app.bean(DataSource.class), note);
  }

  static class Manager {
    @Bean
    JdbcTransactionManager transactionManager(DataSource dataSource) {
      return new JdbcTransactionManager(dataSource);
    }

    @Bean
    Tenant tenant() {
      return new Tenant();
    }
  }

  static class Methods {
    @Transactional
    public void transaction(Runnable work) {
      work.run();
    }

    @Transactional(readOnly = true)
    public void readOnly(Runnable work) {
      work.run();
    }

    @Transactional(propagation = Propagation.NESTED)
    public void nested(Runnable work) {
      work.run();
    }
  }

  static class Listeners {
    private final Scripts scripts;

    Listeners(Scripts scripts) {
      this.scripts = scripts;
    }

    @SquirrelListener(
        subscription = "plain",
        topics = "plain",
        initialDelay = "10ms",
        maxAttempts = "3")
    public void plain(String script) throws Exception {
      scripts.run(script);
    }

    @Transactional
    @SquirrelListener(
        subscription = "transactional",
        topics = "transactional",
        initialDelay = "10ms",
        maxAttempts = "3")
    public void transactional(String script) throws Exception {
      scripts.run(script);
    }
  }

  static class PublishingAtStart {
    @Bean
    ApplicationRunner publisher(Methods in, Squirrel squirrel) {
      return arguments -> {
        Tenant.as("beta", () -> in.transaction(() -> squirrel.publish("killed", "text")));
        System.out.println("committed");
      };
    }
  }
}
