package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.KeyedTable;
import dev.squirrelmq.engine.spi.store.OrderKey;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table {@code order_key}. */
record SqlOrderKeys(Sql sql) implements KeyedTable<OrderKey.Name, OrderKey> {
  private static final String BY_KEY = " WHERE subscription_id = :long AND order_key = :text";
  private static final Bulk FIND =
      new Bulk("SELECT subscription_id, order_key, holder_id, last_place FROM order_key" + BY_KEY);
  private static final Bulk ADD =
      new Bulk(
          "INSERT INTO order_key (holder_id, last_place, subscription_id, order_key) VALUES (:long, :long, :long, :text)");
  private static final Bulk UPDATE =
      new Bulk("UPDATE order_key SET holder_id = :long, last_place = :long" + BY_KEY);
  private static final Bulk REMOVE = new Bulk("DELETE FROM order_key" + BY_KEY);

  @Override
  public List<OrderKey> find(Collection<OrderKey.Name> keys) {
    return sql.queryEach(
        FIND,
        row ->
            new OrderKey(new OrderKey.Name(row.number(), row.text()), row.number(), row.number()),
        keys,
        SqlOrderKeys::key);
  }

  @Override
  public void add(List<OrderKey> rows) {
    sql.updateEach(ADD, rows, SqlOrderKeys::values);
  }

  @Override
  public void update(List<OrderKey> rows) {
    sql.updateEach(UPDATE, rows, SqlOrderKeys::values);
  }

  @Override
  public void remove(List<OrderKey.Name> keys) {
    sql.updateEach(REMOVE, keys, SqlOrderKeys::key);
  }

  static @Nullable Object[] key(OrderKey.Name name) {
    return Sql.row(name.subscriptionId(), name.text());
  }

  private static @Nullable Object[] values(OrderKey row) {
    return Sql.row(
        row.holderId(), row.lastSequence(), row.key().subscriptionId(), row.key().text());
  }
}
