package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.AlertTable;
import dev.squirrelmq.engine.spi.store.AppTable;
import dev.squirrelmq.engine.spi.store.AuditTable;
import dev.squirrelmq.engine.spi.store.BucketRow;
import dev.squirrelmq.engine.spi.store.CleanupTable;
import dev.squirrelmq.engine.spi.store.CounterTable;
import dev.squirrelmq.engine.spi.store.FinishedTable;
import dev.squirrelmq.engine.spi.store.HistoryTable;
import dev.squirrelmq.engine.spi.store.KeyTable;
import dev.squirrelmq.engine.spi.store.KeyedTable;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.PendingTable;
import dev.squirrelmq.engine.spi.store.ScheduleTable;
import dev.squirrelmq.engine.spi.store.SessionTable;
import dev.squirrelmq.engine.spi.store.SourceTable;
import dev.squirrelmq.engine.spi.store.SubscriptionTable;
import dev.squirrelmq.engine.spi.store.Tables;

/** The tables on one connection. */
record SqlTables(SqlSession sql) implements Tables {
  @Override
  public AppTable apps() {
    return new SqlApps(sql);
  }

  @Override
  public KeyTable keys() {
    return new SqlKeys(sql);
  }

  @Override
  public SessionTable sessions() {
    return new SqlConsoleSessions(sql);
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
    return new SqlBuckets(sql);
  }

  @Override
  public CounterTable counters() {
    return new SqlCounters(sql);
  }

  @Override
  public AlertTable alerts() {
    return new SqlAlerts(sql);
  }

  @Override
  public AuditTable audit() {
    return new SqlAudit(sql);
  }

  @Override
  public HistoryTable history() {
    return new SqlHistory(sql);
  }

  @Override
  public CleanupTable cleanup() {
    return new SqlCleanup(sql);
  }
}
