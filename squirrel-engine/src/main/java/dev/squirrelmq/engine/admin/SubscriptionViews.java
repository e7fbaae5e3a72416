package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Key;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Grant;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Subscriptions as callers see them: with their figures, and with secret headers masked. */
final class SubscriptionViews {
  /** What the broker says about a target's queue. */
  private record QueueState(
      Subscription.@Nullable Rejections rejections, @Nullable String leftoverBinding) {}

  private SubscriptionViews() {}

  /** The broker is asked first, so that no read of the store waits for it. */
  static List<Subscription> read(
      CallerScope scope, Connectors connectors, AppView app, List<SubscriptionRow> rows) {
    Map<Long, QueueState> queues = new HashMap<>();
    for (SubscriptionRow row : rows) {
      queues.put(
          row.id(),
          new QueueState(
              connectors.rejections(app.name(), row.settings().target()),
              connectors.leftoverBinding(app.name(), row.settings())));
    }
    Access access = Access.ofKey(app, scope.caller().keyId());
    return scope.read(tables -> read(tables, access, rows, queues, scope.store().now()));
  }

  private static List<Subscription> read(
      Tables tables,
      Access access,
      List<SubscriptionRow> rows,
      Map<Long, QueueState> queues,
      long now) {
    Map<Long, Counter> counters = new HashMap<>();
    tables
        .counters()
        .find(rows.stream().map(SubscriptionRow::id).toList())
        .forEach(counter -> counters.put(counter.subscriptionId(), counter));
    Map<Long, Long> oldest =
        tables
            .counters()
            .oldestPending(
                counters.values().stream()
                    .filter(Counter::isBusy)
                    .map(Counter::subscriptionId)
                    .toList());
    return rows.stream()
        .map(
            row ->
                view(
                    access,
                    row,
                    counters.getOrDefault(
                        row.id(), new Counter(row.id(), Counter.Counts.ZERO, false, null, 0)),
                    oldest.get(row.id()),
                    requireNonNull(queues.get(row.id())),
                    nextRetryAt(tables, counters.get(row.id())),
                    now))
        .toList();
  }

  private static Subscription view(
      Access access,
      SubscriptionRow row,
      Counter counter,
      @Nullable Long oldest,
      QueueState queue,
      @Nullable Instant nextRetryAt,
      long now) {
    Counter.Counts counts = counter.counts();
    long pending = access.shownPending(counts);
    SubscriptionSettings.Builder settings =
        row.settings().toBuilder().owner(ownerName(access.app(), row.ownerId()));
    TargetSettings target = row.settings().target();
    settings.target(access.isViewer() ? target.withoutSecrets() : TargetSecrets.mask(target));
    String secret = target.signed() && !access.isViewer() ? row.secrets().current() : null;
    Subscription.Health health = Subscription.Health.OK;
    String error = new Redaction(access, row).error(counter.lastError());
    if (counter.backingOff()) {
      health = Subscription.Health.BACKING_OFF;
    } else if (queue.leftoverBinding() != null) {
      health = Subscription.Health.BOUND_TWICE;
      error = queue.leftoverBinding();
    }
    return new Subscription(
        row.name(),
        settings.build(),
        Long.toString(row.version()),
        row.paused(),
        secret,
        health,
        error,
        queue.rejections(),
        new Subscription.Stats(
            pending,
            counts.dead(),
            counts.delivered(),
            counts.routed(),
            counts.failed(),
            oldest == null || pending == 0 ? null : Instant.ofEpochMilli(oldest)),
        pauseReason(access.app(), row),
        NamedResources.graceUntil(row.secrets().oldUntil(), now),
        nextRetryAt);
  }

  private static @Nullable Instant nextRetryAt(Tables tables, @Nullable Counter counter) {
    if (counter == null || counter.counts().pending() == 0 || counter.counts().failed() == 0) {
      return null;
    }
    long due = tables.pending().nextDue(counter.subscriptionId(), 0);
    return due == Pending.NEVER ? null : Instant.ofEpochMilli(due);
  }

  private static Subscription.@Nullable PauseReason pauseReason(AppView app, SubscriptionRow row) {
    if (row.paused() && ownerName(app, row.ownerId()) == null) {
      return Subscription.PauseReason.KEY_DELETED;
    }
    return row.gone() ? Subscription.PauseReason.GONE : null;
  }

  /**
   * A deleted key has no name here, or putting the settings back would hand them to its namesake.
   */
  static @Nullable String ownerName(AppView app, long ownerId) {
    Grant owner = app.grant(ownerId);
    if (owner == null) {
      return Key.ADMIN;
    }
    return owner.key().deleted() ? null : owner.key().name();
  }
}
