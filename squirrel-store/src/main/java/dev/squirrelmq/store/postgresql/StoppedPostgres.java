package dev.squirrelmq.store.postgresql;

import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sql.SqlSession;
import dev.squirrelmq.store.sql.StoppedStore;
import org.postgresql.ds.PGSimpleDataSource;

/** A PostgreSQL database on one side of a copy. */
public record StoppedPostgres(SqlSession sql) implements StoppedStore {
  public static StoppedStore hold(PostgresServer server, boolean mayBeNew) {
    PGSimpleDataSource source = server.source(0);
    source.setReWriteBatchedInserts(true);
    SqlSession sql = SqlSession.open(source, PostgresDialect.INSTANCE);
    try {
      if (hasTable(sql, Schema.HISTORY) && hasTable(sql, "node")) {
        // A migration would shut the running nodes of an older release out.
        requireNoNode(sql);
      } else if (!mayBeNew) {
        throw StoppedStore.missing("at that PostgreSQL URL");
      }
      server.migrate();
      sql.forTransactions("SET lock_timeout = '12s'")
          .update("LOCK TABLE app, node IN EXCLUSIVE MODE");
      requireNoNode(sql);
      return new StoppedPostgres(sql);
    } catch (RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  @Override
  public void commit() {
    String tables =
        "SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()";
    sql.update("ANALYZE " + String.join(", ", sql.query(tables, ResultRow::text)));
    sql.commit();
  }

  private static boolean hasTable(SqlSession sql, String name) {
    return sql.query("SELECT to_regclass(?) IS NOT NULL", ResultRow::flag, name).get(0);
  }

  private static void requireNoNode(SqlSession sql) {
    if (!sql.query("SELECT id FROM node WHERE expires_at > clock_timestamp()", ResultRow::number)
        .isEmpty()) {
      throw StoppedStore.running("PostgreSQL");
    }
  }
}
