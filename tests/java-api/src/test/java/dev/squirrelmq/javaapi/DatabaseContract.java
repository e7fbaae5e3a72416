package dev.squirrelmq.javaapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.jdbc.DatabaseException;
import dev.squirrelmq.client.outbox.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The outbox and the inbox, on one kind of database. */
abstract class DatabaseContract {
  /** A pool that all tests of the class share. */
  abstract HikariDataSource shared();

  abstract HikariDataSource empty();

  @Test
  void instancesThatStartTogetherCreateTheTablesOnce() throws Exception {
    Squirrel squirrel = Fixture.NODE.inApp(Fixture.newApp());
    try (HikariDataSource pool = empty()) {
      try (Outbox outbox =
          Outbox.builder(squirrel, pool).name("orders").createTables(false).start()) {
        assertThatThrownBy(outbox::status)
            .isInstanceOf(DatabaseException.class)
            .hasMessageContaining("squirrel_outbox");
      }
      List<Boolean> firsts =
          Threads.race(
              4,
              () -> {
                try (Outbox outbox = Outbox.builder(squirrel, pool).name("orders").start();
                    JdbcInbox inbox = JdbcInbox.builder(squirrel, pool).start()) {
                  return outbox.status().waiting() == 0 && inbox.once("s", "1", connection -> {});
                }
              });
      assertThat(firsts).containsOnlyOnce(true);
    }
  }

  @Test
  void anOutboxWithoutANameDoesNotStart() {
    assertThatThrownBy(Outbox.builder(Fixture.NODE.inApp(Fixture.newApp()), shared())::start)
        .hasMessageContaining("needs a name")
        .hasMessageContaining("name(\"default\")");
  }

  @Test
  void aConnectionToAnotherDatabaseIsRefused() throws SQLException {
    Squirrel squirrel = Fixture.NODE.inApp(Fixture.newApp());
    try (Outbox outbox = Outbox.builder(squirrel, shared()).name("strict").start();
        HikariDataSource other = empty();
        Connection connection = other.getConnection()) {
      assertThatThrownBy(() -> outbox.on(connection).publish("order.add", "text"))
          .hasMessageContaining("cannot reach");
    }
  }

  @Nested
  class Relaying extends OutboxContract {
    Relaying() {
      super(shared());
    }
  }

  @Nested
  class Marking extends JdbcInboxContract {
    Marking() {
      super(shared());
    }
  }
}
