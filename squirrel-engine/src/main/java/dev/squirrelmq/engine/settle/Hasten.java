package dev.squirrelmq.engine.settle;

import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.commit.Writer;
import dev.squirrelmq.engine.store.IdRange;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.time.Then;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Makes all of a subscription's deliveries in one stage ready, a chunk at a time. */
public final class Hasten {
  private static final int CHUNK = 500;

  private final Writer writer;
  private final SubscriptionRow subscription;
  private final Pending.Stage stage;
  private final long startedAt;

  private Hasten(Writer writer, SubscriptionRow subscription, Pending.Stage stage, long startedAt) {
    this.writer = writer;
    this.subscription = subscription;
    this.stage = stage;
    this.startedAt = startedAt;
  }

  /** Leaves alone what is handed out after {@code now}. */
  public static CompletableFuture<Void> all(
      Writer writer, SubscriptionRow subscription, Pending.Stage stage, long now) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    new Hasten(writer, subscription, stage, now)
        .continueWith(new IdRange(0, Long.MAX_VALUE, CHUNK, false), done);
    return done;
  }

  private void continueWith(IdRange range, CompletableFuture<Void> done) {
    Then.handle(
        writer.submit(subscription.appId(), Work.onRows(CHUNK, ledger -> step(ledger, range))),
        chunk -> {
          if (chunk.size() < CHUNK) {
            done.complete(null);
          } else {
            continueWith(range.past(chunk.get(CHUNK - 1).key().messageId()), done);
          }
        },
        done::completeExceptionally);
  }

  private List<Pending> step(Ledger ledger, IdRange range) {
    List<Pending> chunk =
        ledger
            .pending()
            .found(ledger.tables().pending().inStages(subscription.id(), Set.of(stage), range));
    chunk.stream()
        .filter(delivery -> delivery.startedAt() <= startedAt)
        .forEach(delivery -> ledger.setPending(delivery.asReady()));
    return chunk;
  }
}
