package dev.squirrelmq.engine.retention;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Futures;
import dev.squirrelmq.engine.commit.Core;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.store.AppRow;
import dev.squirrelmq.engine.store.Cleanup;
import dev.squirrelmq.engine.store.DeliveryKey;
import dev.squirrelmq.engine.store.Finished;
import dev.squirrelmq.engine.store.IdRange;
import dev.squirrelmq.engine.store.MessageTable;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Clears up after deleted apps and subscriptions, whose deletion itself only marks them. */
final class Purge {
  private static final int CHUNK = 500;
  private static final int SUBSCRIPTIONS_PER_STEP = 20;
  private static final IdRange OLDEST = new IdRange(0, Long.MAX_VALUE, CHUNK, false);

  private final Core core;

  Purge(Core core) {
    this.core = core;
  }

  /** Does a little, and tells whether it found anything to do. */
  boolean step() {
    List<Long> apps = core.store().read(tables -> tables.cleanup().deletedApps());
    // A deleted app has no lock of its own any more.
    apps.forEach(appId -> write(AppRow.DEFAULT_ID, ledger -> purgeApp(ledger, appId)));
    List<Cleanup.Deleted> subscriptions =
        core.store().read(tables -> tables.cleanup().deletedSubscriptions(SUBSCRIPTIONS_PER_STEP));
    for (Cleanup.Deleted deleted : subscriptions) {
      long id = deleted.subscriptionId();
      write(
          deleted.appId(),
          ledger ->
              ledger.rewrite(
                  tables -> {
                    if (deleted.open()) {
                      discard(tables, id, ledger.now());
                    } else {
                      tables.cleanup().removeSubscription(id);
                    }
                  }));
    }
    return !apps.isEmpty() || !subscriptions.isEmpty();
  }

  private void write(long appId, Consumer<Ledger> change) {
    Futures.await(
        core.writer()
            .submit(
                appId,
                Work.onRows(
                    CHUNK,
                    ledger -> {
                      change.accept(ledger);
                      return true;
                    })));
  }

  private static void purgeApp(Ledger ledger, long appId) {
    Tables tables = ledger.tables();
    Map<Long, Integer> sizes = new TreeMap<>();
    tables
        .messages()
        .find(tables.messages().ids(appId, MessageTable.Lookup.ALL, OLDEST))
        .forEach(message -> sizes.put(message.id(), message.size()));
    if (sizes.isEmpty()) {
      // The app's ids must stay below the highest on record, so that none is ever used again.
      ledger.newIdAbove(tables.apps().lastId());
      tables.cleanup().removeApp(appId);
    } else {
      List<Long> ids = Retention.withinOneStep(sizes);
      tables.pending().remove(tables.pending().ofMessages(ids).stream().map(Pending::key).toList());
      tables.schedule().remove(appId, ids);
      tables.cleanup().removeMessages(ids);
    }
  }

  /** Its deliveries end as discarded, so that their traces still tell what became of them. */
  private static void discard(Tables tables, long subscriptionId, long now) {
    List<DeliveryKey> pending =
        DeliveryKey.all(subscriptionId, tables.pending().ids(subscriptionId, OLDEST));
    tables
        .finished()
        .add(
            tables.pending().find(pending).stream()
                .map(delivery -> Finished.discarded(delivery, null, now))
                .toList());
    tables.pending().remove(pending);
    List<DeliveryKey> dead =
        DeliveryKey.all(
            subscriptionId, tables.finished().ids(subscriptionId, DeliveryState.DEAD, OLDEST));
    tables
        .finished()
        .update(
            tables.finished().find(dead).stream()
                .map(delivery -> delivery.asDiscarded(null, now))
                .toList());
  }
}
