package dev.squirrelmq.javaapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.jdbc.DatabaseException;
import dev.squirrelmq.client.outbox.Outbox;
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
      try (Outbox outbox = Outbox.builder(squirrel, pool).createTables(false).start()) {
        assertThatThrownBy(outbox::status)
            .isInstanceOf(DatabaseException.class)
            .hasMessageContaining("squirrel_outbox");
      }
      List<Boolean> firsts =
          Threads.race(
              4,
              () -> {
                try (Outbox outbox = Outbox.builder(squirrel, pool).start();
                    JdbcInbox inbox = JdbcInbox.builder(squirrel, pool).start()) {
                  return outbox.status().waiting() == 0 && inbox.once("s", "1", connection -> {});
                }
              });
      assertThat(firsts).containsOnlyOnce(true);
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
