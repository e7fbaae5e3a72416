package dev.squirrelmq.engine.schedule;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.access.Access;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.settle.Routing;
import dev.squirrelmq.engine.store.MessageTable;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.StoredMessage;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.store.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Routes messages that were read as due, but for those that have been cancelled, rescheduled or
 * routed since. It answers with the time to look again.
 */
record RouteDue(List<StoredMessage> due, long nextDue) implements Work<Long> {
  private static final int CHUNK = 1000;
  private static final int HEADS_AT_ONCE = 125;

  /** Each app may have a chunk waiting for the writer, and headers can be large. */
  private static final long MOST_HEADER_BYTES = 256 * 1024;

  static RouteDue read(Tables tables, long appId, long now) {
    List<Long> ids = tables.schedule().due(appId, now, CHUNK);
    List<StoredMessage> due = new ArrayList<>();
    long headerBytes = 0;
    Map<Long, StoredMessage> loaded = Map.of();
    for (long id : ids) {
      if (headerBytes > MOST_HEADER_BYTES) {
        return new RouteDue(due, now);
      }
      if (!loaded.containsKey(id)) {
        loaded =
            tables
                .messages()
                .byId(ids.subList(due.size(), Math.min(ids.size(), due.size() + HEADS_AT_ONCE)));
      }
      StoredMessage message = requireNonNull(loaded.get(id));
      due.add(message);
      headerBytes += StoredMessage.weight(0, message.headers());
    }
    return new RouteDue(
        due,
        ids.size() == CHUNK ? now : tables.schedule().nextDue(appId, now).orElse(Pending.NEVER));
  }

  @Override
  public long cost() {
    return ROW * due.size() / 4;
  }

  @Override
  public Long run(Ledger ledger) {
    List<List<SubscriptionRow>> receivers = receiversOfTheFirst(ledger);
    List<StoredMessage> first = due.subList(0, receivers.size());
    Set<Long> taken = ledger.unschedule(first);
    List<MessageTable.Move> unrouted = new ArrayList<>();
    for (int i = 0; i < first.size(); i++) {
      StoredMessage message = first.get(i);
      if (taken.contains(message.id())) {
        Routing.of(ledger).route(message, null, receivers.get(i));
        if (receivers.get(i).isEmpty()) {
          unrouted.add(
              new MessageTable.Move(message.id(), MessageState.UNROUTED, message.deliverAt()));
        }
      }
    }
    ledger.move(unrouted);
    ledger.countScheduled(-taken.size());
    return first.size() < due.size() ? ledger.now() : nextDue;
  }

  /** For as many messages as one transaction should route. */
  private List<List<SubscriptionRow>> receiversOfTheFirst(Ledger ledger) {
    List<List<SubscriptionRow>> all = new ArrayList<>();
    long deliveries = 0;
    // To mark a message as unrouted, a database may rewrite its whole row.
    long rewritten = 0;
    while (all.size() < due.size() && deliveries < CHUNK && rewritten < Limits.BATCH_BYTES) {
      StoredMessage message = due.get(all.size());
      List<SubscriptionRow> receivers =
          Access.receivers(ledger.app(), message.topic(), message.tenant(), message.headers());
      all.add(receivers);
      deliveries += receivers.size();
      rewritten += receivers.isEmpty() ? message.size() : 0;
    }
    return all;
  }
}
