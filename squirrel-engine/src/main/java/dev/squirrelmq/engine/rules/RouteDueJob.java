package dev.squirrelmq.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Routes messages that a reader has found due, unless they have been cancelled, rescheduled or
 * routed since. It answers with the time to look again.
 */
public record RouteDueJob(List<StoredMessage> due, long nextDue) implements WriteJob<Long> {
  private static final int CHUNK = 1000;
  private static final int HEADS_AT_ONCE = 125;

  /** Each app may have a chunk waiting for the writer, and headers can be large. */
  private static final long MOST_HEADER_BYTES = 256 * 1024;

  public static RouteDueJob read(Tables tables, long appId, long now) {
    List<Long> ids = tables.schedule().due(appId, now, CHUNK);
    List<StoredMessage> due = new ArrayList<>();
    long headerBytes = 0;
    Map<Long, StoredMessage> loaded = Map.of();
    for (long id : ids) {
      if (headerBytes > MOST_HEADER_BYTES) {
        return new RouteDueJob(due, now);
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
    return new RouteDueJob(
        due,
        ids.size() == CHUNK ? now : tables.schedule().nextDue(appId, now).orElse(Pending.NEVER));
  }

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

  /** For as many messages as one transaction should route. */
  private List<List<SubscriptionRow>> receiversOfTheFirst(AppTransaction tx) {
    List<List<SubscriptionRow>> all = new ArrayList<>();
    long deliveries = 0;
    // To mark a message as unrouted, a database may rewrite its whole row.
    long rewritten = 0;
    while (all.size() < due.size() && deliveries < CHUNK && rewritten < Limits.BATCH_BYTES) {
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
