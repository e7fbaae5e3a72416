package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Trace;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.MariaDb;
import dev.squirrelmq.testbed.Postgres;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/** The pairs of database and transaction manager that no other test has. */
final class DatabasesTest {
  @Nested
  class JpaOnH2 extends OneApplication implements TransactionSuite {
    @Override
    protected Application describe() {
      return service().jpa(Application.h2());
    }
  }

  @Nested
  @Tag("servers")
  class JdbcOnPostgresWithAPoolThatNeverCommitsByItself extends OneApplication
      implements TransactionSuite {
    @Override
    protected Application describe() {
      return Application.of(TransactionSuite.Methods.class, Careless.class)
          .standalone()
          .jdbc(Postgres.shared().newDatabase())
          .set("spring.datasource.hikari.auto-commit", false);
    }

    @Test
    void aListenerThatSwallowsAnSqlErrorIsNotAcknowledged() {
      Trace.Leg leg = await(DeliveryState.DEAD, squirrel().publish("careless", "text"));

      assertThat(leg.attempts().get(0).error()).contains("aborted");
    }
  }

  @Nested
  @Tag("servers")
  class JdbcOnMariaDb extends OneApplication implements TransactionSuite {
    @Override
    protected Application describe() {
      return service().jdbc(MariaDb.shared().newDatabase());
    }
  }

  @Nested
  @Tag("servers")
  class JpaOnMariaDb extends OneApplication implements TransactionSuite {
    @Override
    protected Application describe() {
      return service().jpa(MariaDb.shared().newDatabase());
    }
  }

  static class Careless {
    private final JdbcTemplate jdbc;

    Careless(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    @SquirrelListener(subscription = "careless", topics = "careless", maxAttempts = "1")
    void swallow() {
      assertThatThrownBy(() -> jdbc.execute("SELECT 1 / 0"))
          .isInstanceOf(DataAccessException.class);
    }
  }

  private static Application service() {
    return Application.of(TransactionSuite.Methods.class).standalone();
  }
}
