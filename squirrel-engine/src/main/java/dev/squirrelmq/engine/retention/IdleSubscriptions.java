package dev.squirrelmq.engine.retention;

import dev.squirrelmq.Futures;
import dev.squirrelmq.engine.access.Caller;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.commit.Core;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.observe.Audit;
import dev.squirrelmq.engine.store.Counter;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.SubscriptionRow;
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
                    .submit(
                        subscription.appId(), ledger -> deleteIfIdle(ledger, subscription.id())));
        if (look instanceof Look.Deleted deleted) {
          Audit.log(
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

  private static Look deleteIfIdle(Ledger ledger, long subscriptionId) {
    SubscriptionRow subscription = ledger.app().subscription(subscriptionId);
    if (subscription == null || subscription.settings().expiresAfterIdle() == null) {
      return new Look.Kept(Pending.NEVER);
    }
    long stored =
        ledger.openingCounters().find(List.of(subscriptionId)).stream()
            .mapToLong(Counter::pulledAt)
            .max()
            .orElse(0);
    long idleAt =
        Math.max(stored, ledger.tally(subscriptionId).pulledAt())
            + subscription.settings().expiresAfterIdle().toMillis();
    if (idleAt > ledger.now()) {
      return new Look.Kept(idleAt);
    }
    ledger.reconfigure(
        (tables, version) -> tables.subscriptions().put(subscription.asDeleted(version)));
    return new Look.Deleted(ledger.app().name());
  }

  private sealed interface Look {
    record Kept(long idleAt) implements Look {}

    record Deleted(String app) implements Look {}
  }

  private record Candidate(SubscriptionRow subscription, long checkAt) {}
}
