package dev.squirrelmq.store.mysql;

import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlSession;
import dev.squirrelmq.store.sql.StoppedStore;

/** A MySQL or MariaDB database on one side of a copy. */
public record StoppedMySql(SqlSession sql) implements StoppedStore {
  /** At this level a locking read of a whole table also keeps new rows out. */
  private static final String SETUP =
      "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET net_write_timeout = 3600";

  public static StoppedStore hold(MySqlServer server, boolean mayBeNew) {
    SqlSession sql = server.open();
    try {
      if (!mayBeNew && MySqlServer.version(sql) == 0) {
        throw StoppedStore.missing("at that MySQL URL");
      }
      server.migrate();
      sql.forTransactions(SETUP);
      if (sql.query("SELECT expires_at > now(6) FROM {node} FOR UPDATE", ResultRow::flag)
          .contains(true)) {
        throw StoppedStore.running("MySQL");
      }
      sql.query("SELECT id FROM {app USING PRIMARY} FOR UPDATE", ResultRow::number);
      return new StoppedMySql(sql);
    } catch (RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  @Override
  public BulkStatement insert(String table, String columns) {
    return RepeatedStatement.insert(table, columns);
  }
}
