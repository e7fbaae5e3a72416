package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.AppTable;
import dev.squirrelmq.engine.spi.store.BucketRow;
import dev.squirrelmq.engine.spi.store.CleanupTable;
import dev.squirrelmq.engine.spi.store.CounterTable;
import dev.squirrelmq.engine.spi.store.FinishedTable;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.KeyTable;
import dev.squirrelmq.engine.spi.store.KeyedTable;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.PendingTable;
import dev.squirrelmq.engine.spi.store.ScheduleTable;
import dev.squirrelmq.engine.spi.store.SourceTable;
import dev.squirrelmq.engine.spi.store.SubscriptionTable;
import dev.squirrelmq.engine.spi.store.Tables;

/** The tables on one connection. */
record SqlTables(Sql sql) implements Tables {
  @Override
  public AppTable apps() {
    return new SqlApps(sql);
  }

  @Override
  public KeyTable keys() {
    return new SqlKeys(sql);
  }

  @Override
  public SubscriptionTable subscriptions() {
    return new SqlSubscriptions(sql);
  }

  @Override
  public SourceTable sources() {
    return new SqlSources(sql);
  }

  @Override
  public MessageTable messages() {
    return new SqlMessages(sql);
  }

  @Override
  public ScheduleTable schedule() {
    return new SqlSchedule(sql);
  }

  @Override
  public PendingTable pending() {
    return new SqlPending(sql);
  }

  @Override
  public FinishedTable finished() {
    return new SqlFinished(sql);
  }

  @Override
  public KeyedTable<OrderKey.Name, OrderKey> orderKeys() {
    return new SqlOrderKeys(sql);
  }

  @Override
  public KeyedTable<Long, BucketRow> allowances() {
    return new SqlAllowances(sql);
  }

  @Override
  public CounterTable counters() {
    return new SqlCounters(sql);
  }

  @Override
  public CleanupTable cleanup() {
    return new SqlCleanup(sql);
  }

  /** Ends a query on message ids, whose last parameters are the range's. */
  static String within(String column, IdRange range) {
    // "+ 0" keeps SQLite from preparing the statement anew for each value of the limit.
    return " AND %1$s > ? AND %1$s < ? ORDER BY %1$s %2$s LIMIT ? + 0"
        .formatted(column, range.newestFirst() ? "DESC" : "ASC");
  }
}
