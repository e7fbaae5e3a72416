package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.KeyedTable;
import dev.squirrelmq.engine.spi.store.OrderKey;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table {@code order_key}. */
record SqlOrderKeys(SqlSession sql) implements KeyedTable<OrderKey.Name, OrderKey> {
  @Override
  public List<OrderKey> find(Collection<OrderKey.Name> keys) {
    return sql.queryEach(
        BulkOperation.FIND_ORDER_KEYS,
        row ->
            new OrderKey(new OrderKey.Name(row.number(), row.text()), row.number(), row.number()),
        keys,
        SqlOrderKeys::key);
  }

  @Override
  public void add(List<OrderKey> rows) {
    sql.updateEach(BulkOperation.ADD_ORDER_KEYS, rows, SqlOrderKeys::values);
  }

  @Override
  public void update(List<OrderKey> rows) {
    sql.updateEach(BulkOperation.UPDATE_ORDER_KEYS, rows, SqlOrderKeys::values);
  }

  @Override
  public void remove(List<OrderKey.Name> keys) {
    sql.updateEach(BulkOperation.REMOVE_ORDER_KEYS, keys, SqlOrderKeys::key);
  }

  static @Nullable Object[] key(OrderKey.Name name) {
    return SqlSession.row(name.subscriptionId(), name.text());
  }

  private static @Nullable Object[] values(OrderKey row) {
    return SqlSession.row(
        row.holderId(), row.lastSequence(), row.key().subscriptionId(), row.key().text());
  }
}
