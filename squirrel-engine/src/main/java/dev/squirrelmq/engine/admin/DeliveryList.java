package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.Tables;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A subscription's deliveries, oldest first. */
final class DeliveryList {
  private DeliveryList() {}

  public static Page<DeliverySummary> page(
      Tables tables, long subscriptionId, @Nullable DeliveryState state, Paging paging) {
    List<Long> found =
        Deliveries.ids(
            tables,
            subscriptionId,
            state,
            new IdRange(Deliveries.cursor(paging, 0), Long.MAX_VALUE, paging.limit() + 1, false));
    List<Long> ids = found.subList(0, Math.min(found.size(), paging.limit()));
    Deliveries deliveries = Deliveries.read(tables, subscriptionId, ids);
    Map<Long, StoredMessage> messages = tables.messages().byId(ids);
    List<DeliverySummary> items =
        ids.stream().map(id -> summary(requireNonNull(messages.get(id)), deliveries)).toList();
    return new Page<>(items, found.size() > ids.size() ? ids.get(ids.size() - 1).toString() : null);
  }

  private static DeliverySummary summary(StoredMessage message, Deliveries deliveries) {
    String id = Long.toString(message.id());
    Pending pending = deliveries.pending().get(message.id());
    if (pending != null) {
      return new DeliverySummary(
          id,
          message.topic(),
          DeliveryState.PENDING,
          null,
          pending.tries().attempts(),
          pending.lastError(),
          Deliveries.nextAttemptAt(pending));
    }
    Finished finished = requireNonNull(deliveries.finished().get(message.id()));
    return new DeliverySummary(
        id,
        message.topic(),
        finished.state(),
        finished.deadReason(),
        finished.tries().attempts(),
        finished.lastError(),
        null);
  }
}
