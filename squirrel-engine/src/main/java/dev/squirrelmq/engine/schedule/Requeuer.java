package dev.squirrelmq.engine.schedule;

import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Core;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Makes all of a subscription's deliveries in one stage ready, a chunk at a time. */
public final class Requeuer {
  private static final int CHUNK = 500;

  private final Core core;
  private final SubscriptionRow subscription;
  private final Pending.Stage stage;
  private final long startedAt;
  private final CompletableFuture<Void> done = new CompletableFuture<>();

  private Requeuer(Core core, SubscriptionRow subscription, Pending.Stage stage, long startedAt) {
    this.core = core;
    this.subscription = subscription;
    this.stage = stage;
    this.startedAt = startedAt;
  }

  /** Leaves alone what is handed out after {@code now}. */
  public static CompletableFuture<Void> all(
      Core core, SubscriptionRow subscription, Pending.Stage stage, long now) {
    Requeuer requeuer = new Requeuer(core, subscription, stage, now);
    // The first, empty write is answered once the outcomes queued before it can be read.
    requeuer.continueAfter(List.of(), new IdRange(0, Long.MAX_VALUE, CHUNK, false));
    return requeuer.done;
  }

  /** Finding the next chunk may pass over a long backlog, so it is kept from the writer. */
  private void continueAfter(List<DeliveryKey> chunk, IdRange rest) {
    Async.handle(
        core.writer()
            .submit(subscription.appId(), WriteJob.onRows(chunk.size(), tx -> makeReady(tx, chunk)))
            .thenApplyAsync(written -> find(rest), core.threads().readers()),
        next -> {
          if (next.isEmpty()) {
            done.complete(null);
          } else {
            continueAfter(next, rest.past(next.get(next.size() - 1).messageId()));
          }
        },
        failure -> done.completeExceptionally(StoreException.forCaller(failure)));
  }

  private List<DeliveryKey> find(IdRange range) {
    return core
        .store()
        .read(tables -> tables.pending().inStages(subscription.id(), Set.of(stage), range))
        .stream()
        .map(Pending::key)
        .toList();
  }

  private boolean makeReady(AppTransaction tx, List<DeliveryKey> chunk) {
    chunk.forEach(tx.pending()::expect);
    for (DeliveryKey key : chunk) {
      Pending delivery = tx.pending().get(key);
      if (delivery != null && delivery.stage() == stage && delivery.startedAt() <= startedAt) {
        tx.setPending(delivery.asReady());
      }
    }
    return true;
  }
}
