package dev.squirrelmq.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.DeferredWork;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Queues the deliveries of each order key, so that only the first can be handed out. */
record OrderKeyQueues(AppTransaction tx) {

  /** Adds a delivery as blocked, until {@link #update} finds its place. */
  void join(Pending delivery, @Nullable WholeMessage message) {
    OrderKey.Name name =
        new OrderKey.Name(delivery.key().subscriptionId(), requireNonNull(delivery.orderKey()));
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
  void update() {
    List<DeferredWork.Arrival> arrivals = tx.deferred().arrivals();
    arrivals.forEach(arrival -> tx.pending().expect(arrival.delivery()));
    arrivals.forEach(this::place);
    arrivals.clear();
    advance();
    tx.deferred().departures().clear();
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

  private void advance() {
    Map<OrderKey.Name, OrderKey> vacated = new HashMap<>();
    tx.deferred()
        .departures()
        .forEach(
            (delivery, name) -> {
              OrderKey line = tx.orderKeys().get(name);
              if (line != null && line.holderId() == delivery.messageId()) {
                vacated.put(name, line);
              }
            });
    List<OrderKey.Name> withQueue =
        vacated.values().stream()
            .filter(line -> line.lastSequence() > 0)
            .map(OrderKey::key)
            .toList();
    for (Pending next :
        withQueue.isEmpty()
            ? List.<Pending>of()
            : tx.pending()
                .found(tx.flushAndQuery(tables -> tables.pending().nextInLine(withQueue)))) {
      OrderKey.Name name =
          new OrderKey.Name(next.key().subscriptionId(), requireNonNull(next.orderKey()));
      OrderKey line = requireNonNull(vacated.remove(name));
      tx.orderKeys().set(name, new OrderKey(name, next.key().messageId(), line.lastSequence()));
      tx.setPending(next.asReady());
    }
    vacated.keySet().forEach(name -> tx.orderKeys().set(name, null));
  }
}
