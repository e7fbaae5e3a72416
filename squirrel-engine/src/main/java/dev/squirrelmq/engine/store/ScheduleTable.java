package dev.squirrelmq.engine.store;

import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;

/** The scheduled messages. {@link MessageTable} puts them here as it adds and moves them. */
public interface ScheduleTable {
  /** The ids of those that are due, earliest first. */
  List<Long> due(long appId, long now, int limit);

  OptionalLong nextDue(long appId);

  /** Takes messages off the schedule, which makes their state routed. */
  void remove(long appId, Collection<Long> messageIds);
}
