package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.store.postgresql.PostgresDialect;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.postgresql.util.PSQLState;

class PostgresDialectTest {
  private static final String INSUFFICIENT_PRIVILEGE = "42501";

  /** An outbox parks a row whose write can never succeed, and waits out an outage. */
  @Test
  void aMissingPrivilegeIsAnOutageAndABrokenConstraintIsNot() {
    assertThat(isOutage(INSUFFICIENT_PRIVILEGE)).isTrue();
    assertThat(isOutage(PSQLState.CHECK_VIOLATION.getState())).isFalse();
  }

  private static boolean isOutage(String state) {
    return PostgresDialect.INSTANCE.failure(new SQLException("refused", state)).outage();
  }
}
