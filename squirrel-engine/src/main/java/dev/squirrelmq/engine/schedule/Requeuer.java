package dev.squirrelmq.engine.schedule;

import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.PendingTable;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.WriteJob;
import dev.squirrelmq.engine.tx.Writer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Makes all of a subscription's deliveries that are in one stage ready, a chunk at a time. */
public record Requeuer(Store store, Writer writer, Executor readers) {
  private static final int CHUNK = 500;

  /** No index has the stage, so one read passes over at most this many deliveries. */
  private static final int SCANNED_AT_ONCE = 5000;

  /** Leaves alone the deliveries that were handed out after {@code handedOutBy}. */
  public CompletableFuture<Void> all(
      SubscriptionRow subscription, Pending.Stage stage, long handedOutBy) {
    Run run = new Run(subscription, stage, handedOutBy, new CompletableFuture<>());
    // This empty job is answered once the outcomes that were queued before it can be read.
    scanAfter(writer.submit(subscription.appId(), tx -> true), run, 0);
    return run.done();
  }

  private void scanAfter(CompletableFuture<Boolean> written, Run run, long afterId) {
    Async.handle(
        written.thenApplyAsync(
            ignored -> store.read(tables -> scan(tables.pending(), run, afterId)), readers),
        scan -> {
          if (scan.lastId() == afterId) {
            run.done().complete(null);
          } else {
            scanAfter(makeReady(run, scan.found()), run, scan.lastId());
          }
        },
        failure -> run.done().completeExceptionally(StoreException.forCaller(failure)));
  }

  private static Scan scan(PendingTable table, Run run, long afterId) {
    long subscriptionId = run.subscription().id();
    List<Long> ids =
        table.ids(subscriptionId, new IdRange(afterId, Long.MAX_VALUE, SCANNED_AT_ONCE, false));
    long lastId = ids.isEmpty() ? afterId : ids.get(ids.size() - 1);
    List<DeliveryKey> found =
        table
            .inStages(
                subscriptionId, Set.of(run.stage()), new IdRange(afterId, lastId + 1, CHUNK, false))
            .stream()
            .map(Pending::key)
            .toList();
    return new Scan(found, found.size() == CHUNK ? found.get(CHUNK - 1).messageId() : lastId);
  }

  private CompletableFuture<Boolean> makeReady(Run run, List<DeliveryKey> chunk) {
    if (chunk.isEmpty()) {
      return CompletableFuture.completedFuture(true);
    }
    return writer.submit(
        run.subscription().appId(),
        WriteJob.onRows(
            chunk.size(),
            tx -> {
              chunk.forEach(tx.pending()::expect);
              for (DeliveryKey key : chunk) {
                Pending delivery = tx.pending().get(key);
                if (delivery != null
                    && delivery.stage() == run.stage()
                    && delivery.startedAt() <= run.handedOutBy()) {
                  tx.setPending(delivery.asReady());
                }
              }
              return true;
            }));
  }

  private record Run(
      SubscriptionRow subscription,
      Pending.Stage stage,
      long handedOutBy,
      CompletableFuture<Void> done) {}

  private record Scan(List<DeliveryKey> found, long lastId) {}
}
