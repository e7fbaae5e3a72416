package dev.squirrelmq.javaapi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.testbed.Database;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2Test extends DatabaseContract {
  @AutoClose private static final HikariDataSource POOL = Pools.h2();

  @Override
  HikariDataSource shared() {
    return POOL;
  }

  @Override
  HikariDataSource empty() {
    return Pools.h2();
  }

  @Test
  void aFileIsWrittenAtEachCommitOrTheStartFails(@TempDir Path folder) throws SQLException {
    Squirrel squirrel = Fixture.NODE.inApp(Fixture.newApp());
    String url = "jdbc:h2:" + folder.resolve("app");
    try (HikariDataSource admin = Pools.on(new Database(url, "sa", ""));
        HikariDataSource user = Pools.on(new Database(url, "app", "secret"));
        Connection connection = admin.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE USER app PASSWORD 'secret'");
      JdbcInbox.Builder inbox = JdbcInbox.builder(squirrel, user).createTables(false);
      assertThatThrownBy(inbox::start).hasMessageContaining(";WRITE_DELAY=0");
      assertThatThrownBy(Outbox.builder(squirrel, user).name("orders")::start)
          .hasMessageContaining(";WRITE_DELAY=0");

      Outbox.builder(squirrel, admin).name("orders").createTables(false).start().close();

      // Its own SET is refused, so this start shows that the delay is gone.
      inbox.start().close();
    }
  }
}
