package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeliveryState;
import java.util.Collection;
import java.util.List;

/** Deliveries that are delivered, handed off, dead or discarded, and the attempts before that. */
public interface FinishedTable extends KeyedTable<DeliveryKey, Finished> {
  List<Long> ids(long subscriptionId, DeliveryState state, IdRange range);

  List<Finished> ofMessages(Collection<Long> messageIds);

  /** Largest first. */
  List<DeadGroup> deadGroups(long subscriptionId, int limit);

  /** The same, and also by the reply to the last attempt. */
  List<DeadGroup> deadGroupsByResponse(long subscriptionId, int limit);

  /** Adds attempts. An attempt whose turn is already stored is skipped. */
  void addAttempts(List<AttemptRow> attempts);

  /** The latest attempts of each delivery, without its {@link Finished#success}. */
  List<AttemptRow> attempts(Collection<DeliveryKey> deliveries, int limitEach);
}
