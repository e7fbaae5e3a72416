package dev.squirrelmq.engine.spi.store;

/** The rows, as one transaction or snapshot sees them. */
public interface Tables {
  AppTable apps();

  KeyTable keys();

  SessionTable sessions();

  SubscriptionTable subscriptions();

  SourceTable sources();

  MessageTable messages();

  ScheduleTable schedule();

  PendingTable pending();

  FinishedTable finished();

  KeyedTable<OrderKey.Name, OrderKey> orderKeys();

  KeyedTable<Long, BucketRow> allowances();

  CounterTable counters();

  AlertTable alerts();

  AuditTable audit();

  HistoryTable history();

  CleanupTable cleanup();
}
