package dev.squirrelmq.engine.schedule;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.access.Access;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.commit.Core;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.settle.Routing;
import dev.squirrelmq.engine.store.AppState;
import dev.squirrelmq.engine.store.MessageTable;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.StoredMessage;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.store.Tables;
import dev.squirrelmq.engine.time.Errand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Routes scheduled messages as they fall due. Each app has one alarm, set to its earliest. */
public final class Scheduler implements Catalog.Listener {
  private static final int CHUNK = 1000;

  private final Core core;
  private final Map<Long, Errand> byApp = new ConcurrentHashMap<>();

  public Scheduler(Core core) {
    this.core = core;
  }

  @Override
  public void changed(Catalog.Change change) {
    if (change.after() != null) {
      byApp.computeIfAbsent(
          change.after().id(), id -> core.errand(id, Work.onRows(CHUNK / 4, Scheduler::routeDue)));
    } else if (change.before() != null) {
      Optional.ofNullable(byApp.remove(change.before().id())).ifPresent(Errand::cancel);
    }
  }

  public void noLaterThan(long appId, long time) {
    Errand errand = byApp.get(appId);
    if (errand != null) {
      errand.noLaterThan(time);
    }
  }

  /** Sets the alarms from the store, which also knows what other nodes have scheduled. */
  public void catchUp(List<AppState> apps) {
    for (AppState app : apps) {
      if (app.scheduled() > 0) {
        core.store()
            .read(tables -> tables.schedule().nextDue(app.id()))
            .ifPresent(time -> noLaterThan(app.id(), time));
      }
    }
  }

  private static long routeDue(Ledger ledger) {
    long appId = ledger.app().id();
    Tables tables = ledger.tables();
    List<Long> due = tables.schedule().due(appId, ledger.now(), CHUNK);
    Map<Long, StoredMessage> messages = tables.messages().byId(due);
    List<Long> routed = new ArrayList<>();
    List<MessageTable.Move> unrouted = new ArrayList<>();
    long deliveries = 0;
    // A database may rewrite the whole row, body and all, to change its state.
    long rewritten = 0;
    for (long id : due) {
      StoredMessage message = requireNonNull(messages.get(id));
      List<SubscriptionRow> receivers =
          Access.receivers(ledger.app(), message.topic(), message.tenant(), message.headers());
      if (receivers.isEmpty()) {
        unrouted.add(new MessageTable.Move(id, MessageState.UNROUTED, message.deliverAt()));
        rewritten += message.size();
      } else {
        Routing.of(ledger).route(message, null, receivers);
        routed.add(id);
        deliveries += receivers.size();
      }
      if (deliveries >= CHUNK || rewritten >= Limits.BATCH_BYTES) {
        break;
      }
    }
    ledger.unschedule(routed);
    ledger.move(unrouted);
    ledger.countScheduled(-(routed.size() + unrouted.size()));
    return tables.schedule().nextDue(appId).orElse(Pending.NEVER);
  }
}
