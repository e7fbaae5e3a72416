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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A subscription's deliveries, oldest first. */
record DeliveryList(Tables tables, KeyView view, long subscriptionId) {
  /** If the caller's key hides many deliveries, the page ends early, with a cursor. */
  Page<DeliverySummary> page(@Nullable DeliveryState state, Paging paging) {
    IdRange range =
        new IdRange(Deliveries.cursor(paging, 0), Long.MAX_VALUE, paging.limit() + 1, false);
    List<DeliverySummary> items = new ArrayList<>();
    while (true) {
      List<Long> ids = Deliveries.ids(tables, subscriptionId, state, range);
      Deliveries deliveries = Deliveries.read(tables, subscriptionId, ids);
      Map<Long, StoredMessage> messages = tables.messages().byId(ids);
      Map<Long, String> responses = deliveries.lastResponses(tables);
      for (long id : ids) {
        StoredMessage message = requireNonNull(messages.get(id));
        if (view.shows(message)) {
          if (items.size() == paging.limit()) {
            return new Page<>(items, items.get(items.size() - 1).messageId());
          }
          items.add(summary(message, deliveries, responses.get(id)));
        }
        if (view.isPageFull()) {
          return new Page<>(items, Long.toString(id));
        }
      }
      if (ids.size() < range.limit()) {
        return new Page<>(items, null);
      }
      range = range.past(ids.get(ids.size() - 1));
    }
  }

  private static DeliverySummary summary(
      StoredMessage message, Deliveries deliveries, @Nullable String response) {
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
          Deliveries.nextAttemptAt(pending),
          null);
    }
    Finished finished = requireNonNull(deliveries.finished().get(message.id()));
    return new DeliverySummary(
        id,
        message.topic(),
        finished.state(),
        finished.deadReason(),
        finished.tries().attempts(),
        finished.lastError(),
        null,
        response);
  }
}
