package dev.squirrelmq.engine.store;

/** The rows, as one transaction or snapshot sees them. */
public interface Tables {
  AppTable apps();

  KeyTable keys();

  SubscriptionTable subscriptions();

  SourceTable sources();

  MessageTable messages();

  ScheduleTable schedule();

  PendingTable pending();

  FinishedTable finished();

  KeyedTable<OrderKey.Name, OrderKey> orderKeys();

  KeyedTable<Long, Allowance> allowances();

  CounterTable counters();

  Cleanup cleanup();
}
