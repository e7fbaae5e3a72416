package dev.squirrelmq.javaapi;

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
class MariaDbTest extends DatabaseContract {
  @AutoClose private static final HikariDataSource POOL = Pools.mariaDb();

  @Override
  HikariDataSource shared() {
    return POOL;
  }

  @Override
  HikariDataSource empty() {
    return Pools.mariaDb();
  }

  /** A deadlock does the same as this statement, and shows it only by an error. */
  @Test
  void workThatGoesOnAfterTheServerHasRolledItBackFails() throws Exception {
    String app = Fixture.newApp();
    Squirrel squirrel = Fixture.NODE.inApp(app);
    try (JdbcInbox inbox = JdbcInbox.builder(squirrel, POOL).start();
        Outbox outbox = Outbox.builder(squirrel, POOL).name(app).start()) {
      assertThatThrownBy(() -> inbox.once(app, "1", MariaDbTest::rollBack))
          .hasMessageContaining("deadlock");
      assertThatThrownBy(() -> outbox.transaction((connection, unused) -> rollBack(connection)))
          .hasMessageContaining("deadlock");
    }
  }

  private static void rollBack(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("ROLLBACK");
    }
  }
}
