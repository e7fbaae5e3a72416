package dev.squirrelmq.store.sqlite;

import dev.squirrelmq.store.sql.BulkOperation;
import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.BulkWrite;
import dev.squirrelmq.store.sql.SqlDialect;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The SQL and the error codes of SQLite. */
public final class SqliteDialect implements SqlDialect {
  public static final SqlDialect INSTANCE = new SqliteDialect();

  /** ERROR, TOOBIG, CONSTRAINT, MISMATCH and RANGE. */
  private static final Set<Integer> STATEMENT_ERRORS = Set.of(1, 18, 19, 20, 25);

  private final Map<BulkOperation, BulkStatement> statements = new ConcurrentHashMap<>();

  private SqliteDialect() {}

  @Override
  public String migrations() {
    return "dev/squirrelmq/store/sqlite";
  }

  @Override
  public BulkStatement statement(BulkOperation operation) {
    return statements.computeIfAbsent(operation, SqliteStatements::of);
  }

  @Override
  public void send(SqlSession session, List<BulkWrite> writes, boolean commit) throws SQLException {
    for (BulkWrite write : writes) {
      statement(write.operation()).run(session, write.rows(), PreparedStatement::executeUpdate);
    }
    if (commit) {
      session.connection().commit();
    }
  }

  @Override
  public Map<String, String> migrationSettings() {
    return Map.of();
  }

  /** With a bare parameter, SQLite would prepare the statement again for each value. */
  @Override
  public String limit() {
    return " LIMIT ? + 0";
  }

  @Override
  public boolean isStatementError(SQLException e) {
    return STATEMENT_ERRORS.contains(e.getErrorCode());
  }

  /** The node holds the file alone while it migrates. */
  @Override
  public boolean isLockConflict(SQLException e) {
    return false;
  }
}
