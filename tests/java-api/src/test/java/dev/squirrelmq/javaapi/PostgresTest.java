package dev.squirrelmq.javaapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.outbox.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PostgresTest extends DatabaseContract {
  @AutoClose private static final HikariDataSource POOL = Pools.postgres();

  @Override
  HikariDataSource shared() {
    return POOL;
  }

  @Override
  HikariDataSource empty() {
    return Pools.postgres();
  }

  @Test
  void workThatSwallowsAnSqlErrorFailsSinceNothingOfItCommits() throws Exception {
    String app = Fixture.newApp();
    Squirrel squirrel = Fixture.NODE.inApp(app);
    try (JdbcInbox inbox = JdbcInbox.builder(squirrel, POOL).start();
        Outbox outbox = Outbox.builder(squirrel, POOL).name(app).start()) {
      assertThatThrownBy(() -> inbox.once(app, "1", PostgresTest::swallowAnError))
          .hasMessageContaining("aborted");
      assertThatThrownBy(
              () -> outbox.transaction((connection, unused) -> swallowAnError(connection)))
          .hasMessageContaining("aborted");
      assertThat(inbox.once(app, "1", connection -> {})).isTrue();
    }
  }

  private static void swallowAnError(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute("SELECT 1 / 0")).isInstanceOf(SQLException.class);
    }
  }
}
