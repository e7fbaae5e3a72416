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

  @Test
  void relayedRowsAreDeletedUnderSafeUpdates() throws SQLException {
    Squirrel squirrel = Fixture.NODE.inApp(Fixture.newApp());
    try (HikariDataSource pool = empty()) {
      pool.setConnectionInitSql("SET sql_safe_updates = 1");
      try (Outbox outbox = Outbox.builder(squirrel, pool).name("orders").start()) {
        for (int round = 0; round < 2; round++) {
          outbox.transaction(
              (connection, inTransaction) ->
                  Fixture.numbers(3).forEach(number -> inTransaction.publish("order.add", number)));
          Fixture.eventually().untilAsserted(() -> assertThat(outbox.status().waiting()).isZero());
        }
      }
    }
  }

  private static void rollBack(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("ROLLBACK");
    }
  }
}
