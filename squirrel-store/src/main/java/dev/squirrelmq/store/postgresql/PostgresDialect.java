package dev.squirrelmq.store.postgresql;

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
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** The SQL and the error codes of PostgreSQL. */
public final class PostgresDialect implements SqlDialect {
  public static final SqlDialect INSTANCE = new PostgresDialect();

  /** The SQLSTATE classes of cardinality, data, constraint, syntax and limit errors. */
  private static final Set<String> STATEMENT_ERRORS = Set.of("21", "22", "23", "42", "54");

  /** A missing privilege is no fault of the change, which succeeds once the privilege is back. */
  private static final String DENIED = "42501";

  /** A lock timeout and a deadlock. */
  private static final Set<String> LOCK_CONFLICTS = Set.of("55P03", "40P01");

  private final Map<BulkOperation, ArrayStatement> statements = new ConcurrentHashMap<>();

  private PostgresDialect() {}

  @Override
  public String migrations() {
    return "dev/squirrelmq/store/postgresql";
  }

  @Override
  public BulkStatement statement(BulkOperation operation) {
    return arrayStatement(operation);
  }

  /**
   * The driver sends statements that are joined by semicolons without waiting between them. It
   * keeps the texts that it sees often prepared on the server.
   */
  @Override
  public void send(SqlSession session, List<BulkWrite> writes, boolean commit) throws SQLException {
    StringJoiner text = new StringJoiner(";");
    writes.forEach(write -> text.add(arrayStatement(write.operation()).text(session)));
    if (commit) {
      text.add("COMMIT");
    }
    try (PreparedStatement joined = session.connection().prepareStatement(text.toString())) {
      int bound = 0;
      for (BulkWrite write : writes) {
        bound = arrayStatement(write.operation()).bind(joined, bound, write.rows());
      }
      joined.execute();
    }
  }

  /** With a transactional lock, Flyway would write its history on a second connection. */
  @Override
  public Map<String, String> migrationSettings() {
    return Map.of("flyway.postgresql.transactional.lock", "false");
  }

  @Override
  public String limit() {
    return " LIMIT ?";
  }

  @Override
  public boolean isStatementError(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    return STATEMENT_ERRORS.stream().anyMatch(state::startsWith) && !state.equals(DENIED);
  }

  @Override
  public boolean isLockConflict(SQLException e) {
    return LOCK_CONFLICTS.contains(String.valueOf(e.getSQLState()));
  }

  private ArrayStatement arrayStatement(BulkOperation operation) {
    return statements.computeIfAbsent(
        operation, missing -> new ArrayStatement(PostgresStatements.of(missing)));
  }
}
