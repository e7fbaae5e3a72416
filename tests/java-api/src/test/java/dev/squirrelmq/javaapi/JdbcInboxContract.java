package dev.squirrelmq.javaapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.inbox.RedisInbox;
import dev.squirrelmq.client.outbox.Outbox;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

abstract class JdbcInboxContract extends InboxContract {
  private final DataSource pool;
  private final JdbcInbox inbox;

  JdbcInboxContract(DataSource pool) {
    this.pool = pool;
    inbox = JdbcInbox.builder(asked, pool).clock(now::get).start();
  }

  @AfterEach
  void close() {
    inbox.close();
  }

  @Override
  boolean once(String subscription, String id, RedisInbox.Work work) throws Exception {
    return inbox.once(subscription, id, connection -> work.run());
  }

  @Override
  void cleanUp() {
    inbox.cleanUp();
  }

  @Test
  void theMarkAndTheWorksWritesStandOrFallTogether() throws Exception {
    try (Outbox outbox = Outbox.builder(squirrel, pool).name(name).start()) {
      JdbcInbox.Work write = connection -> outbox.on(connection).publish("credited", "x");
      JdbcInbox.Work writeAndFail =
          connection -> {
            write.run(connection);
            throw new IOException("disk");
          };

      assertThatThrownBy(() -> inbox.once(name, "1", writeAndFail)).hasMessage("disk");
      inbox.once(name, "1", write);
      inbox.once(name, "1", write);

      Fixture.eventually().until(() -> outbox.status().waiting() == 0);
      assertThat(Fixture.published(squirrel)).hasSize(1);
    }
  }

  @Test
  void aMarkOutsideATransactionIsRefused() throws SQLException {
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(true);
      assertThatThrownBy(() -> inbox.mark(connection, name, "1"))
          .hasMessageContaining("needs a transaction");
    }
  }
}
