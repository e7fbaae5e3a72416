package dev.squirrelmq.engine.retention;

import dev.squirrelmq.Futures;
import dev.squirrelmq.engine.auth.AuditLog;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Core;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Deletes pull subscriptions that nobody has pulled for their {@code expiresAfterIdle}. */
final class IdleSubscriptions implements Catalog.Listener {
  private final Core core;
  private final Map<Long, Candidate> candidates = new ConcurrentHashMap<>();

  IdleSubscriptions(Core core) {
    this.core = core;
  }

  @Override
  public void changed(Catalog.Change change) {
    change.removed().forEach(subscription -> candidates.remove(subscription.id()));
    for (SubscriptionRow subscription : change.changed()) {
      if (subscription.settings().expiresAfterIdle() == null) {
        candidates.remove(subscription.id());
      } else {
        candidates.put(subscription.id(), new Candidate(subscription, 0));
      }
    }
  }

  void deleteIdle() {
    long now = core.store().now();
    for (Candidate candidate : List.copyOf(candidates.values())) {
      if (candidate.checkAt() <= now) {
        SubscriptionRow subscription = candidate.subscription();
        Look look =
            Futures.await(
                core.writer()
                    .submit(subscription.appId(), tx -> deleteIfIdle(tx, subscription.id())));
        if (look instanceof Look.Deleted deleted) {
          AuditLog.log(
              new Caller(deleted.app(), Caller.ADMIN_ID, "the node"),
              "deleted the idle subscription",
              subscription.name());
        } else if (look instanceof Look.Kept kept) {
          candidates.replace(
              subscription.id(), candidate, new Candidate(subscription, kept.idleAt()));
        }
      }
    }
  }

  private static Look deleteIfIdle(AppTransaction tx, long subscriptionId) {
    SubscriptionRow subscription = tx.app().subscription(subscriptionId);
    if (subscription == null || subscription.settings().expiresAfterIdle() == null) {
      return new Look.Kept(Pending.NEVER);
    }
    long stored =
        tx.openingCounters().find(List.of(subscriptionId)).stream()
            .mapToLong(Counter::pulledAt)
            .max()
            .orElse(0);
    long idleAt =
        Math.max(stored, tx.changes(subscriptionId).pulledAt())
            + subscription.settings().expiresAfterIdle().toMillis();
    if (idleAt > tx.now()) {
      return new Look.Kept(idleAt);
    }
    tx.reconfigure(
        (tables, version) -> tables.subscriptions().put(subscription.asDeleted(version)));
    return new Look.Deleted(tx.app().name());
  }

  private sealed interface Look {
    record Kept(long idleAt) implements Look {}

    record Deleted(String app) implements Look {}
  }

  private record Candidate(SubscriptionRow subscription, long checkAt) {}
}
