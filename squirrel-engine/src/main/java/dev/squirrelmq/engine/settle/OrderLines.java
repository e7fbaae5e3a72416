package dev.squirrelmq.engine.settle;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.store.DeliveryKey;
import dev.squirrelmq.engine.store.OrderKey;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.WholeMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the deliveries of each order key in line, so that only the first can be handed out. */
final class OrderLines implements Ledger.Deferred {
  private final Ledger ledger;
  private final List<Arrival> arrivals = new ArrayList<>();
  private final Map<DeliveryKey, OrderKey.Name> leavers = new HashMap<>();

  private OrderLines(Ledger ledger) {
    this.ledger = ledger;
  }

  static OrderLines of(Ledger ledger) {
    return ledger.part(OrderLines.class, OrderLines::new);
  }

  /** Adds a delivery as blocked, until {@link #finish} finds its place. */
  void join(Pending delivery, @Nullable WholeMessage message) {
    OrderKey.Name name =
        new OrderKey.Name(delivery.key().subscriptionId(), requireNonNull(delivery.orderKey()));
    ledger.setPending(delivery.asBlocked(0));
    ledger.orderKeys().expect(name);
    leavers.remove(delivery.key());
    arrivals.add(new Arrival(delivery.key(), name, message));
  }

  void leave(DeliveryKey delivery, String orderKey) {
    OrderKey.Name name = new OrderKey.Name(delivery.subscriptionId(), orderKey);
    ledger.orderKeys().expect(name);
    leavers.put(delivery, name);
  }

  @Override
  public boolean finish() {
    if (arrivals.isEmpty() && leavers.isEmpty()) {
      return false;
    }
    arrivals.forEach(arrival -> ledger.pending().expect(arrival.delivery()));
    arrivals.forEach(this::place);
    arrivals.clear();
    passTurns();
    leavers.clear();
    return true;
  }

  private void place(Arrival arrival) {
    Pending delivery = ledger.pending().get(arrival.delivery());
    if (delivery == null) {
      return;
    }
    long messageId = delivery.key().messageId();
    OrderKey line = ledger.orderKeys().get(arrival.name());
    if (line == null) {
      ledger.orderKeys().set(arrival.name(), new OrderKey(arrival.name(), messageId, 0));
    }
    // A dead letter that held its key goes first when it is redriven.
    if (line == null || line.holderId() == messageId) {
      ledger.setPending(delivery.key(), delivery.asReady(), arrival.message());
    } else {
      long place = line.lastSequence() + 1;
      ledger.orderKeys().set(arrival.name(), new OrderKey(arrival.name(), line.holderId(), place));
      ledger.setPending(delivery.asBlocked(place));
    }
  }

  private void passTurns() {
    Map<OrderKey.Name, OrderKey> vacated = new HashMap<>();
    leavers.forEach(
        (delivery, name) -> {
          OrderKey line = ledger.orderKeys().get(name);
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
            : ledger.pending().found(ledger.tables().pending().nextInLine(withQueue))) {
      OrderKey.Name name =
          new OrderKey.Name(next.key().subscriptionId(), requireNonNull(next.orderKey()));
      OrderKey line = requireNonNull(vacated.remove(name));
      ledger.orderKeys().set(name, new OrderKey(name, next.key().messageId(), line.lastSequence()));
      ledger.setPending(next.asReady());
    }
    vacated.keySet().forEach(name -> ledger.orderKeys().set(name, null));
  }

  private record Arrival(
      DeliveryKey delivery, OrderKey.Name name, @Nullable WholeMessage message) {}
}
