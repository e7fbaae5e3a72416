package dev.squirrelmq.engine.spi.store;

import java.util.Collection;
import java.util.List;

/** The state of Squirrel's own events. It has rows only for what a subscription has asked about. */
public interface AlertTable {
  List<AlertRow> of(Collection<Long> subscriptionIds);

  /** The rows that have a count, in all apps, by the end of their quiet time. */
  List<AlertRow> held(int limit);

  /** The subscriptions of an app that have been reported as behind, and have not caught up. */
  List<Long> behind(long appId);

  /** Adds or replaces rows. */
  void put(Collection<AlertRow> rows);
}
