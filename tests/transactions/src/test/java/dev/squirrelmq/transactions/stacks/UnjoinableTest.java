package dev.squirrelmq.transactions.stacks;

import static dev.squirrelmq.transactions.Ledgers.count;
import static dev.squirrelmq.transactions.Service.afterCommit;
import static dev.squirrelmq.transactions.Service.beforeCommit;
import static dev.squirrelmq.transactions.Service.fail;
import static dev.squirrelmq.transactions.Service.failing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.transactions.Ledgers;
import dev.squirrelmq.transactions.Service;
import io.r2dbc.spi.ConnectionFactories;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.transaction.RabbitTransactionManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import reactor.core.publisher.Mono;

/** Transactions that no row can commit with: RabbitMQ's, R2DBC's, and any other manager's. */
@Tag("servers")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UnjoinableTest {
  private final Database database = Ledgers.postgres();
  private final Service app = describe(Methods.class).start();
  private final Methods in = app.bean(Methods.class);

  @AfterAll
  void stop() {
    app.close();
  }

  @Test
  void aCallInARabbitTransactionIsRefusedAlsoInsideAJdbcOne() {
    Consumer<Runnable> template =
        work -> app.template("rabbitTx").executeWithoutResult(s -> work.run());

    for (Consumer<Runnable> rabbit : List.of(in::rabbit, template)) {
      assertRefused(() -> rabbit.accept(() -> app.publish("rabbit")));
      assertRefused(() -> rabbit.accept(() -> app.squirrel().messages().cancel("key:any")));
      assertRefused(() -> in.jdbc(() -> rabbit.accept(() -> app.publish("rabbit"))));
    }
    assertThat(app.sent("rabbit")).isEmpty();
  }

  @Test
  void aJdbcTransactionIsJoinedInsideARabbitOneAndBesideATransactedTemplate() {
    RabbitTemplate transacted = new RabbitTemplate(app.bean(CachingConnectionFactory.class));
    transacted.setChannelTransacted(true);

    in.rabbit(() -> in.jdbc(() -> app.publish("jdbc.inside")));
    in.jdbc(
        () -> {
          transacted.convertAndSend("nowhere", "text");
          app.publish("jdbc.beside");
        });

    assertThat(app.sent("jdbc.*")).containsExactly("jdbc.inside", "jdbc.beside");
  }

  @Test
  void aCallInAnR2dbcTransactionIsRefused() {
    R2dbcTransactionManager manager = app.bean(R2dbcTransactionManager.class);
    Mono<Void> writeAndPublish =
        DatabaseClient.create(manager.getConnectionFactory())
            .sql("INSERT INTO entry VALUES ('reactive')")
            .then()
            .then(Mono.fromRunnable(() -> app.publish("reactive")));

    assertRefused(
        () -> TransactionalOperator.create(manager).transactional(writeAndPublish).block());
    assertRefused(() -> in.reactive(() -> app.publish("reactive")).block());

    assertThat(app.sent("reactive")).isEmpty();
    assertThat(count(database, "reactive")).isZero();
  }

  @Test
  void aCallThatSaysThatItIsOutsideTransactionsIsSentAtOnce() {
    in.rabbit(
        () -> {
          try (SquirrelContext.Scope scope = SquirrelContext.outsideTransactions()) {
            app.publish("at-once");
          }
          assertThat(app.arrived("at-once")).hasSize(1);
        });
  }

  @Test
  void aCallFromBeforeCommitStopsThatCommit() {
    Counting manager = app.bean(Counting.class);
    int before = manager.commits;
    Runnable publishing = () -> in.other(() -> beforeCommit(() -> app.publish("before-commit")));

    assertRefused(publishing);
    assertRefused(() -> in.jdbc(publishing));
    assertRefused(() -> app.template("jdbcTx").executeWithoutResult(status -> publishing.run()));

    assertThat(manager.commits).isEqualTo(before);
    assertThat(app.sent("before-commit")).isEmpty();
  }

  @Test
  void aRefusalThatNobodyLooksAtStillStopsTheCommit() {
    assertRefused(
        () ->
            in.other(
                () -> {
                  var unused = app.squirrel().publishAsync("ignored", "text");
                }));
  }

  @Test
  void aCallAfterItsCommitIsSentAndLeavesAnOuterJdbcTransactionUntouched() {
    failing(
        () ->
            in.jdbc(
                () -> {
                  Ledgers.write(app.bean(DataSource.class), "outer");
                  in.other(() -> afterCommit(() -> app.publish("after-commit")));
                  fail();
                }));

    assertThat(app.sent("after-commit")).hasSize(1);
    assertThat(count(database, "outer")).isZero();
  }

  @Test
  void withTheOutboxTurnedOffACallIsStillNotSentAtOnce() {
    try (Service off = describe(Methods.class).set("squirrel.outbox.enabled", false).start()) {
      assertRefused(() -> off.bean(Methods.class).rabbit(() -> off.publish("off")));
      assertRefused(() -> off.bean(Methods.class).reactive(() -> off.publish("off")).block());
      assertThat(off.arrived("off")).isEmpty();
    }
  }

  @Test
  void aListenerInSuchATransactionStopsTheStart() {
    assertThat(describe(RabbitListener.class).refusal())
        .contains("RabbitListener.listen", "RabbitTransactionManager", "JDBC or JPA manager");
  }

  private Service.Builder describe(Class<?> beans) {
    return Service.of(Managers.class, beans).database("main", database);
  }

  private static void assertRefused(Runnable work) {
    assertThatThrownBy(work::run)
        .isInstanceOf(IllegalTransactionStateException.class)
        .hasMessageContaining("Squirrel cannot make this call part of");
  }

  static class Managers {
    @Bean
    HikariDataSource dataSource(Environment environment) {
      return Ledgers.pool(environment, "main");
    }

    @Bean
    @Primary
    JdbcTransactionManager jdbcTx(DataSource dataSource) {
      return new JdbcTransactionManager(dataSource);
    }

    @Bean
    CachingConnectionFactory rabbit() {
      return new CachingConnectionFactory(URI.create(RabbitMq.shared().url()));
    }

    @Bean
    RabbitTransactionManager rabbitTx(CachingConnectionFactory rabbit) {
      RabbitTransactionManager manager = new RabbitTransactionManager(rabbit);
      manager.setTransactionSynchronization(RabbitTransactionManager.SYNCHRONIZATION_NEVER);
      return manager;
    }

    @Bean
    R2dbcTransactionManager reactiveTx(Environment environment) {
      String url = environment.getProperty("test.url.main");
      return new R2dbcTransactionManager(
          ConnectionFactories.get(
              url.replace("jdbc:postgresql://", "r2dbc:postgresql://squirrel@")));
    }

    @Bean
    Counting otherTx() {
      return new Counting();
    }
  }

  /** A manager that has callbacks, and leaves no trace on the thread but those. */
  static class Counting extends AbstractPlatformTransactionManager {
    private static final long serialVersionUID = 1L;
    int commits;

    @Override
    protected Object doGetTransaction() {
      return new Object();
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {}

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      commits++;
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {}
  }

  static class Methods {
    @Transactional
    public void jdbc(Runnable work) {
      work.run();
    }

    @Transactional("rabbitTx")
    public void rabbit(Runnable work) {
      work.run();
    }

    @Transactional("otherTx")
    public void other(Runnable work) {
      work.run();
    }

    @Transactional("reactiveTx")
    public Mono<Void> reactive(Runnable work) {
      work.run();
      return Mono.empty();
    }
  }

  static class RabbitListener {
    @Transactional("rabbitTx")
    @SquirrelListener(subscription = "s", topics = "t")
    public void listen() {}
  }
}
