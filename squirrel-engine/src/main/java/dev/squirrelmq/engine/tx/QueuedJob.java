package dev.squirrelmq.engine.tx;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.store.FanOut;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A queued job, and the answer that it gets after its transaction. */
final class QueuedJob<T> {
  final Flow flow;
  final WriteJob<T> job;
  final long cost;
  final CompletableFuture<T> answer = new CompletableFuture<>();

  /** Its number in the order of arrival, which the queue sets. */
  long arrival;

  private Runnable conclusion = () -> {};
  private @Nullable FanOut begunFanOut;

  QueuedJob(Flow flow, WriteJob<T> job) {
    this.flow = flow;
    this.job = job;
    this.cost = job.cost();
  }

  void run(AppTransaction tx) {
    if (tx.appDeleted()) {
      refuseForDeletedApp();
      return;
    }
    boolean hadFanOut = tx.fanOut() != null;
    try {
      T result = job.run(tx);
      conclusion = () -> answer.complete(result);
    } catch (SquirrelException e) {
      conclusion = () -> answer.completeExceptionally(e);
    }
    begunFanOut = hadFanOut ? null : tx.fanOut();
  }

  void refuseForDeletedApp() {
    begunFanOut = null;
    conclusion =
        () ->
            answer.completeExceptionally(
                new SquirrelException.NotFound("app-not-found", "the app has been deleted"));
  }

  /** The fan-out that the job's last run left to later transactions. */
  @Nullable FanOut begunFanOut() {
    return begunFanOut;
  }

  /** Gives the answer of the last run. Call it only after the commit. */
  void conclude() {
    conclusion.run();
  }
}
