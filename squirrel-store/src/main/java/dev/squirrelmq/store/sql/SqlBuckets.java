package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.BucketRow;
import dev.squirrelmq.engine.spi.store.KeyedTable;
import java.util.Collection;
import java.util.List;

/** The table {@code allowance}, which holds the token bucket of each rate limit. */
record SqlBuckets(SqlSession sql) implements KeyedTable<Long, BucketRow> {

  @Override
  public List<BucketRow> find(Collection<Long> keys) {
    return sql.queryEach(
        BulkOperation.FIND_ALLOWANCES,
        row -> new BucketRow(row.number(), row.number()),
        keys,
        SqlSession::row);
  }

  @Override
  public void add(List<BucketRow> rows) {
    sql.updateEach(
        BulkOperation.ADD_ALLOWANCES, rows, row -> SqlSession.row(row.emptyAt(), row.key()));
  }

  @Override
  public void update(List<BucketRow> rows) {
    sql.updateEach(
        BulkOperation.UPDATE_ALLOWANCES, rows, row -> SqlSession.row(row.emptyAt(), row.key()));
  }

  @Override
  public void remove(List<Long> keys) {
    sql.updateEach(BulkOperation.REMOVE_ALLOWANCES, keys, SqlSession::row);
  }
}
