package dev.squirrelmq.transactions.stacks;

import static dev.squirrelmq.transactions.Ledgers.count;
import static dev.squirrelmq.transactions.Service.afterCommit;
import static dev.squirrelmq.transactions.Service.fail;
import static dev.squirrelmq.transactions.Service.failing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.atomikos.icatch.jta.UserTransactionManager;
import com.atomikos.jdbc.AtomikosDataSourceBean;
import com.mysql.cj.jdbc.MysqlXADataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Cleanup;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.transactions.Ledgers;
import dev.squirrelmq.transactions.Scripts;
import dev.squirrelmq.transactions.Service;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Atomikos over two MySQL databases. */
@Tag("servers")
class JtaTest {
  private final Database orders = Ledgers.mysql();
  private final Database billing = Ledgers.mysql();

  static {
    System.setProperty("com.atomikos.icatch.registered", "true");
    System.setProperty("com.atomikos.icatch.tm_unique_name", "tests");
    System.setProperty(
        "com.atomikos.icatch.log_base_dir", Cleanup.temporaryFolder("jta").toString());
  }

  @Test
  void rowsAndMarksCommitWithTheWritesToEveryDatabase() {
    try (Service app = describe(Coordinator.class, XaPools.class, Listener.class).start()) {
      TransactionTemplate jta = app.template("transactionManager");
      DataSource second = app.context().getBean("billing", DataSource.class);
      Consumer<String> writeAndPublish =
          note -> {
            Ledgers.write(second, note);
            app.publish(note);
          };

      failing(
          () ->
              jta.executeWithoutResult(
                  status -> {
                    writeAndPublish.accept("jta.undone");
                    fail();
                  }));
      jta.executeWithoutResult(
          status -> {
            writeAndPublish.accept("jta.kept");
            afterCommit(() -> app.publish("jta.after-commit"));
          });
      app.handle(
              "jta",
              call -> {
                writeAndPublish.accept("jta.listener");
                if (call == 1) {
                  fail();
                }
              })
          .repeat();

      assertThat(app.sent("jta.*")).containsExactly("jta.kept", "jta.after-commit", "jta.listener");
      assertThat(count(billing, "jta.listener")).isOne();
    }
  }

  @Test
  void aPrimaryDataSourceThatIsNotEnlistedIsRefused() {
    try (Service app = describe(Coordinator.class, PlainPool.class).start()) {
      assertThatThrownBy(
              () ->
                  app.template("transactionManager").executeWithoutResult(s -> app.publish("jta")))
          .hasMessageContaining("XA");
      assertThat(app.sent("jta")).isEmpty();
    }
    assertThat(describe(Coordinator.class, PlainPool.class, Listener.class).refusal())
        .contains("Listener.listen", "XA");
  }

  private Service.Builder describe(Class<?>... beans) {
    return Service.of(beans).database("orders", orders).database("billing", billing);
  }

  static class Coordinator {
    @Bean(initMethod = "init", destroyMethod = "close")
    UserTransactionManager atomikos() {
      return new UserTransactionManager();
    }

    @Bean
    JtaTransactionManager transactionManager(UserTransactionManager atomikos) {
      return new JtaTransactionManager(atomikos, atomikos);
    }
  }

  static class XaPools {
    @Bean(destroyMethod = "close")
    @Primary
    AtomikosDataSourceBean orders(Environment environment, UserTransactionManager started) {
      return xa(environment, "orders");
    }

    @Bean(destroyMethod = "close")
    AtomikosDataSourceBean billing(Environment environment, UserTransactionManager started) {
      return xa(environment, "billing");
    }

    private static AtomikosDataSourceBean xa(Environment environment, String name) {
      MysqlXADataSource driver = new MysqlXADataSource();
      driver.setUrl(environment.getProperty("test.url." + name));
      driver.setUser("root");
      AtomikosDataSourceBean pool = new AtomikosDataSourceBean();
      pool.setUniqueResourceName(name);
      pool.setXaDataSource(driver);
      pool.setLocalTransactionMode(true);
      pool.setMaxPoolSize(5);
      return pool;
    }
  }

  /** Its writes would never be committed, and nothing in a connection shows that. */
  static class PlainPool {
    @Bean
    HikariDataSource orders(Environment environment) {
      HikariDataSource pool = Ledgers.pool(environment, "orders");
      pool.setAutoCommit(false);
      return pool;
    }
  }

  record Listener(Scripts scripts) {
    @SquirrelListener(
        subscription = "jta",
        topics = "jta",
        initialDelay = "10ms",
        maxAttempts = "3")
    public void listen(String script) throws Exception {
      scripts.run(script);
    }
  }
}
