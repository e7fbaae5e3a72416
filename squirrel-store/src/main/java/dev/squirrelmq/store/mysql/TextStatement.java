package dev.squirrelmq.store.mysql;

import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement whose values the driver writes into the text, so it can be joined with others. */
interface TextStatement extends BulkStatement {
  /** One part for each group of rows that fits a packet. */
  List<BoundSql> bind(SqlSession session, List<@Nullable Object[]> rows);

  @Override
  default void run(SqlSession session, List<@Nullable Object[]> rows, Execution execution)
      throws SQLException {
    for (BoundSql part : bind(session, rows)) {
      part.run(session.connection(), execution);
    }
  }
}
