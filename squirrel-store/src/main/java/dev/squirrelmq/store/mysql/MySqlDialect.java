package dev.squirrelmq.store.mysql;

import dev.squirrelmq.store.sql.BulkOperation;
import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.BulkWrite;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlDialect;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The SQL and the error codes of MySQL and MariaDB. */
public final class MySqlDialect implements SqlDialect {
  public static final SqlDialect INSTANCE = new MySqlDialect();

  /**
   * The server drops a silent connection after this time, and so takes a frozen node's locks away.
   * MySQL has no such timeout for transactions alone, so the commit sets it back.
   */
  static final String WHILE_LOCKING = "SET wait_timeout = 5";

  static final String WHILE_IDLE = "SET wait_timeout = 3600";

  /** The SQLSTATE classes of cardinality, data, constraint and syntax errors. */
  private static final Set<String> STATEMENT_ERRORS = Set.of("21", "22", "23", "42");

  /** Denied access and a user's exhausted quota, which MySQL puts among the syntax errors. */
  private static final Set<Integer> REFUSALS = Set.of(1044, 1142, 1143, 1226);

  private static final int TOPIC_PAGE = 100;

  private static final int LOCK_TIMEOUT = 1205;
  private static final int DEADLOCK = 1213;

  private final Map<BulkOperation, TextStatement> statements = new ConcurrentHashMap<>();

  private MySqlDialect() {}

  static boolean isDeadlock(@Nullable Throwable failure) {
    return failure instanceof SQLException e && e.getErrorCode() == DEADLOCK;
  }

  @Override
  public String migrations() {
    return "dev/squirrelmq/store/mysql";
  }

  /** Flyway wants a baseline in a database that holds an application's tables. */
  @Override
  public Map<String, String> migrationSettings() {
    return Map.of("flyway.baselineOnMigrate", "true", "flyway.baselineVersion", "0");
  }

  @Override
  public BulkStatement statement(BulkOperation operation) {
    return textStatement(operation);
  }

  /** MySQL has no schemas within a database, so a prefix keeps an application's tables apart. */
  @Override
  public String table(String name, @Nullable String index) {
    return "squirrel_" + name + (index == null ? "" : " FORCE INDEX (" + index + ")");
  }

  @Override
  public String limit() {
    return " LIMIT ?";
  }

  /**
   * MySQL cannot jump in an index from within a recursive query. So each query reads a few index
   * entries, and the next starts after the last topic found.
   */
  @Override
  public List<String> topics(SqlSession sql, long appId, String from, String until, int limit) {
    String query =
        """
        SELECT topic FROM {message USING message_by_topic}
        WHERE app_id = ? AND topic >= ? AND topic > ? AND topic < ? ORDER BY topic LIMIT ?""";
    Set<String> topics = new LinkedHashSet<>();
    String after = "";
    while (topics.size() < limit) {
      List<String> page = sql.query(query, ResultRow::text, appId, from, after, until, TOPIC_PAGE);
      topics.addAll(page);
      if (page.size() < TOPIC_PAGE) {
        break;
      }
      after = page.get(TOPIC_PAGE - 1);
    }
    return topics.stream().limit(limit).toList();
  }

  @Override
  public void send(SqlSession session, List<BulkWrite> writes, boolean commit) throws SQLException {
    List<BoundSql> parts = new ArrayList<>();
    writes.forEach(
        write -> parts.addAll(textStatement(write.operation()).bind(session, write.rows())));
    if (commit) {
      parts.add(BoundSql.of("COMMIT; " + WHILE_IDLE));
    }
    for (BoundSql packet : BoundSql.join(parts)) {
      packet.run(session.connection(), PreparedStatement::execute);
    }
  }

  @Override
  public boolean isStatementError(SQLException e) {
    return STATEMENT_ERRORS.stream().anyMatch(String.valueOf(e.getSQLState())::startsWith)
        && !REFUSALS.contains(e.getErrorCode());
  }

  @Override
  public boolean isLockConflict(SQLException e) {
    return e.getErrorCode() == LOCK_TIMEOUT || isDeadlock(e);
  }

  private TextStatement textStatement(BulkOperation operation) {
    return statements.computeIfAbsent(operation, MySqlStatements::of);
  }
}
