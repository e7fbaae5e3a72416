package dev.squirrelmq.store.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One database's SQL for a {@link BulkOperation}, and its way of binding many rows to that SQL. */
public interface BulkStatement {
  /**
   * Binds the rows to one statement or to several in turn, and has each executed.
   *
   * @param rows at least one, each with the parameters that the operation names
   */
  void run(SqlSession session, List<@Nullable Object[]> rows, Execution execution)
      throws SQLException;

  /** Executes a bound statement, and collects its results if it has any. */
  interface Execution {
    void execute(PreparedStatement statement) throws SQLException;
  }
}
