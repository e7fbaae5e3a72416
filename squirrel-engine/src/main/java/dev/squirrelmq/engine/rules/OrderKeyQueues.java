package dev.squirrelmq.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.DeferredWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Queues the deliveries of each order key, so that only the first can be handed out. */
record OrderKeyQueues(AppTransaction tx) {

  /** Adds a delivery as blocked, until {@link #update} finds its place. */
  void join(Pending delivery, @Nullable WholeMessage message) {
    OrderKey.Name name = nameOf(delivery);
    tx.setPending(delivery.asBlocked(0));
    tx.orderKeys().expect(name);
    tx.deferred().departures().remove(delivery.key());
    tx.deferred().arrivals().add(new DeferredWork.Arrival(delivery.key(), name, message));
  }

  void leave(DeliveryKey delivery, String orderKey) {
    OrderKey.Name name = new OrderKey.Name(delivery.subscriptionId(), orderKey);
    tx.orderKeys().expect(name);
    tx.deferred().departures().put(delivery, name);
  }

  /**
   * Places the deliveries that have joined, and then lets the next one go where the first has left.
   */
  static void update(List<AppTransaction> apps) {
    Map<OrderKey.Name, OrderKeyQueues> withQueue = new HashMap<>();
    for (AppTransaction tx : apps) {
      OrderKeyQueues queues = new OrderKeyQueues(tx);
      queues.placeArrivals();
      queues.vacate().forEach(name -> withQueue.put(name, queues));
    }
    if (withQueue.isEmpty()) {
      return;
    }
    List<AppTransaction> asking =
        withQueue.values().stream().map(OrderKeyQueues::tx).distinct().toList();
    for (Pending next :
        AppTransaction.flushAndQuery(
            asking, tables -> tables.pending().nextInLine(withQueue.keySet()))) {
      requireNonNull(withQueue.remove(nameOf(next))).letGo(next);
    }
    withQueue.forEach((name, queues) -> queues.tx.orderKeys().set(name, null));
  }

  private void placeArrivals() {
    List<DeferredWork.Arrival> arrivals = tx.deferred().arrivals();
    arrivals.forEach(arrival -> tx.pending().expect(arrival.delivery()));
    arrivals.forEach(this::place);
    arrivals.clear();
  }

  private void place(DeferredWork.Arrival arrival) {
    Pending delivery = tx.pending().get(arrival.delivery());
    if (delivery == null) {
      return;
    }
    long messageId = delivery.key().messageId();
    OrderKey line = tx.orderKeys().get(arrival.name());
    if (line == null) {
      tx.orderKeys().set(arrival.name(), new OrderKey(arrival.name(), messageId, 0));
    }
    // A dead letter that held its key goes first when it is redriven.
    if (line == null || line.holderId() == messageId) {
      tx.setPending(delivery.key(), delivery.asReady(), arrival.message());
    } else {
      long place = line.lastSequence() + 1;
      tx.orderKeys().set(arrival.name(), new OrderKey(arrival.name(), line.holderId(), place));
      tx.setPending(delivery.asBlocked(place));
    }
  }

  /** Frees the keys whose first delivery has left, but returns those for which others may wait. */
  private List<OrderKey.Name> vacate() {
    List<OrderKey.Name> withQueue = new ArrayList<>();
    for (Map.Entry<DeliveryKey, OrderKey.Name> departure : tx.deferred().departures().entrySet()) {
      OrderKey line = tx.orderKeys().get(departure.getValue());
      if (line == null || line.holderId() != departure.getKey().messageId()) {
        continue;
      }
      if (line.lastSequence() > 0) {
        withQueue.add(line.key());
      } else {
        tx.orderKeys().set(line.key(), null);
      }
    }
    tx.deferred().departures().clear();
    return withQueue;
  }

  private void letGo(Pending next) {
    OrderKey line = requireNonNull(tx.orderKeys().get(nameOf(next)));
    tx.pending().found(List.of(next));
    tx.orderKeys()
        .set(line.key(), new OrderKey(line.key(), next.key().messageId(), line.lastSequence()));
    tx.setPending(next.asReady());
  }

  private static OrderKey.Name nameOf(Pending delivery) {
    return new OrderKey.Name(delivery.key().subscriptionId(), requireNonNull(delivery.orderKey()));
  }
}
