package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.rules.ExpireJob;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Looks for a subscription's leases and times to live that have ended. Most checks find nothing,
 * such as those of every subscription at a restart, so a reader looks before the writer is asked.
 */
record ExpiryCheck(DeliveryContext context, long appId, long subscriptionId) {
  private static final long WORK_FOUND = -1;

  /** Answers with the time of the next check. */
  CompletableFuture<Long> run() {
    return context
        .read(appId, this::nextCheck)
        .thenCompose(
            next ->
                next == WORK_FOUND
                    ? context.writer().submitBackground(appId, new ExpireJob(subscriptionId))
                    : CompletableFuture.completedFuture(next));
  }

  private long nextCheck(Tables tables) {
    AppView app = context.catalog().app(appId);
    SubscriptionRow subscription = app == null ? null : app.subscription(subscriptionId);
    if (subscription == null) {
      return Pending.NEVER;
    }
    long first = tables.pending().nextAlarm(subscriptionId, Long.MIN_VALUE);
    return first <= context.store().now() || overflows(tables, subscription) ? WORK_FOUND : first;
  }

  private boolean overflows(Tables tables, SubscriptionRow subscription) {
    Long most = subscription.settings().maxBacklog();
    return most != null
        && tables.counters().find(List.of(subscriptionId)).stream()
            .anyMatch(counter -> counter.counts().screened() > most);
  }
}
