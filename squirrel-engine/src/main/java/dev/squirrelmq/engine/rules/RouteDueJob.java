package dev.squirrelmq.engine.rules;

import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Routes messages that the scheduler has found on a reader thread, unless they have been cancelled,
 * rescheduled or routed since. It answers with the time to look again.
 */
public record RouteDueJob(List<StoredMessage> due, long nextDue) implements WriteJob<Long> {
  private static final int MOST_DELIVERIES = 1000;

  @Override
  public long cost() {
    return ROW * due.size() / 4;
  }

  @Override
  public Long run(AppTransaction tx) {
    List<List<SubscriptionRow>> receivers = receiversOfTheFirst(tx);
    List<StoredMessage> first = due.subList(0, receivers.size());
    Set<Long> taken = new HashSet<>();
    tx.flushAndUpdate(tables -> taken.addAll(tables.schedule().take(tx.app().id(), first)));
    List<MessageTable.Move> unrouted = new ArrayList<>();
    for (int i = 0; i < first.size(); i++) {
      StoredMessage message = first.get(i);
      if (taken.contains(message.id())) {
        if (receivers.get(i).isEmpty()) {
          unrouted.add(
              new MessageTable.Move(message.id(), MessageState.UNROUTED, message.deliverAt()));
        } else if (receivers.get(i).size() > WideFanOut.THRESHOLD) {
          // Such a message fills the job, so it is the last.
          WideFanOut.begin(tx, message.id(), message.id());
        } else {
          Routing.route(tx, message, null, receivers.get(i));
        }
      }
    }
    if (!unrouted.isEmpty()) {
      tx.flushAndUpdate(tables -> tables.messages().move(tx.app().id(), unrouted, tx.now()));
    }
    tx.countScheduled(-taken.size());
    return first.size() < due.size() ? tx.now() : nextDue;
  }

  /** The receivers of as many messages as one transaction should route. */
  private List<List<SubscriptionRow>> receiversOfTheFirst(AppTransaction tx) {
    List<List<SubscriptionRow>> all = new ArrayList<>();
    long deliveries = 0;
    // To mark a message as unrouted, a database may rewrite its whole row.
    long rewritten = 0;
    while (all.size() < due.size()
        && deliveries < MOST_DELIVERIES
        && rewritten < Limits.BATCH_BYTES) {
      StoredMessage message = due.get(all.size());
      List<SubscriptionRow> receivers =
          Access.receivers(tx.app(), message.topic(), message.tenant(), message.headers());
      all.add(receivers);
      deliveries += receivers.size();
      rewritten += receivers.isEmpty() ? message.size() : 0;
    }
    return all;
  }
}
