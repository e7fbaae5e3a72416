package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.BucketRow;
import dev.squirrelmq.engine.spi.store.KeyedTable;
import java.util.Collection;
import java.util.List;

/** The table {@code allowance}. */
record SqlAllowances(Sql sql) implements KeyedTable<Long, BucketRow> {
  private static final Bulk FIND =
      new Bulk("SELECT holder_id, empty_at FROM allowance WHERE holder_id = :long");
  private static final Bulk ADD =
      new Bulk("INSERT INTO allowance (empty_at, holder_id) VALUES (:long, :long)");
  private static final Bulk UPDATE =
      new Bulk("UPDATE allowance SET empty_at = :long WHERE holder_id = :long");
  private static final Bulk REMOVE = new Bulk("DELETE FROM allowance WHERE holder_id = :long");

  @Override
  public List<BucketRow> find(Collection<Long> keys) {
    return sql.queryEach(FIND, row -> new BucketRow(row.number(), row.number()), keys, Sql::row);
  }

  @Override
  public void add(List<BucketRow> rows) {
    sql.updateEach(ADD, rows, row -> Sql.row(row.emptyAt(), row.key()));
  }

  @Override
  public void update(List<BucketRow> rows) {
    sql.updateEach(UPDATE, rows, row -> Sql.row(row.emptyAt(), row.key()));
  }

  @Override
  public void remove(List<Long> keys) {
    sql.updateEach(REMOVE, keys, Sql::row);
  }
}
