package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.StoreException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the shared code needs to know about one kind of database. */
public interface SqlDialect {
  /** The class path folder that holds the migrations. */
  String migrations();

  /** Flyway's settings for this database, by their property names. */
  Map<String, String> migrationSettings();

  /** This database's SQL for an operation on many rows. */
  BulkStatement statement(BulkOperation operation);

  /**
   * How a statement names a table.
   *
   * @param index the index that the query is written for, if the query names one
   */
  default String table(String name, @Nullable String index) {
    return name;
  }

  /** The clause that ends a query, and takes the largest number of rows as its parameter. */
  String limit();

  /**
   * An app's topics in a range. The query jumps from each topic to the next in the index, so the
   * number of messages does not matter.
   */
  default List<String> topics(SqlSession sql, long appId, String from, String until, int limit) {
    return sql.query(
        """
        WITH RECURSIVE used (topic) AS (
          SELECT min(topic) FROM {message} WHERE app_id = ? AND topic >= ? AND topic < ?
          UNION ALL
          SELECT (SELECT min(topic) FROM {message} WHERE app_id = ? AND topic > used.topic AND topic < ?)
          FROM used WHERE used.topic IS NOT NULL)
        SELECT topic FROM used WHERE topic IS NOT NULL LIMIT ?
        """,
        ResultRow::text,
        appId,
        from,
        until,
        appId,
        until,
        limit);
  }

  /** Runs writes in their order and then perhaps the commit, in as few round trips as it can. */
  void send(SqlSession session, List<BulkWrite> writes, boolean commit) throws SQLException;

  /** Whether the database refused this statement or its values, while others would still work. */
  boolean isStatementError(SQLException e);

  /** Whether a lock was not granted, so that a migration should try again later. */
  boolean isLockConflict(SQLException e);

  default StoreException failure(SQLException e) {
    return new StoreException(String.valueOf(e.getMessage()), e, !isStatementError(e));
  }
}
