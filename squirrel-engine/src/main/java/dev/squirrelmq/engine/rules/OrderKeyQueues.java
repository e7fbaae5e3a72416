package dev.squirrelmq.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the deliveries of each order key in line, so that only the first can be handed out. */
final class OrderKeyQueues implements AppTransaction.Deferred {
  private final AppTransaction tx;
  private final List<Arrival> arrivals = new ArrayList<>();
  private final Map<DeliveryKey, OrderKey.Name> leavers = new HashMap<>();

  private OrderKeyQueues(AppTransaction tx) {
    this.tx = tx;
  }

  static OrderKeyQueues of(AppTransaction tx) {
    return tx.part(OrderKeyQueues.class, OrderKeyQueues::new);
  }

  /** Adds a delivery as blocked, until {@link #finish} finds its place. */
  void join(Pending delivery, @Nullable WholeMessage message) {
    OrderKey.Name name =
        new OrderKey.Name(delivery.key().subscriptionId(), requireNonNull(delivery.orderKey()));
    tx.setPending(delivery.asBlocked(0));
    tx.orderKeys().expect(name);
    leavers.remove(delivery.key());
    arrivals.add(new Arrival(delivery.key(), name, message));
  }

  void leave(DeliveryKey delivery, String orderKey) {
    OrderKey.Name name = new OrderKey.Name(delivery.subscriptionId(), orderKey);
    tx.orderKeys().expect(name);
    leavers.put(delivery, name);
  }

  @Override
  public boolean finish() {
    if (arrivals.isEmpty() && leavers.isEmpty()) {
      return false;
    }
    arrivals.forEach(arrival -> tx.pending().expect(arrival.delivery()));
    arrivals.forEach(this::place);
    arrivals.clear();
    passTurns();
    leavers.clear();
    return true;
  }

  private void place(Arrival arrival) {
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

  private void passTurns() {
    Map<OrderKey.Name, OrderKey> vacated = new HashMap<>();
    leavers.forEach(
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
            : tx.pending().found(tx.tables().pending().nextInLine(withQueue))) {
      OrderKey.Name name =
          new OrderKey.Name(next.key().subscriptionId(), requireNonNull(next.orderKey()));
      OrderKey line = requireNonNull(vacated.remove(name));
      tx.orderKeys().set(name, new OrderKey(name, next.key().messageId(), line.lastSequence()));
      tx.setPending(next.asReady());
    }
    vacated.keySet().forEach(name -> tx.orderKeys().set(name, null));
  }

  private record Arrival(
      DeliveryKey delivery, OrderKey.Name name, @Nullable WholeMessage message) {}
}
