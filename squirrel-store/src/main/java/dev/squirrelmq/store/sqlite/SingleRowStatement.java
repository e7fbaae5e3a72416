package dev.squirrelmq.store.sqlite;

import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that runs once for each row. SQLite is in the process, so there is no round trip. */
record SingleRowStatement(String sql) implements BulkStatement {
  @Override
  public void run(SqlSession session, List<@Nullable Object[]> rows, Execution execution)
      throws SQLException {
    for (@Nullable Object[] row : rows) {
      execution.execute(session.bind(sql, row));
    }
  }
}
