package dev.squirrelmq.springtests;

import dev.squirrelmq.testbed.MariaDb;
import dev.squirrelmq.testbed.Postgres;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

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
      return service()
          .jdbc(Postgres.shared().newDatabase())
          .set("spring.datasource.hikari.auto-commit", false);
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

  private static Application service() {
    return Application.of(TransactionSuite.Methods.class).standalone();
  }
}
