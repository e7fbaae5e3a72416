package dev.squirrelmq.engine.tx;

import dev.squirrelmq.SquirrelException;
import java.util.concurrent.CompletableFuture;

/** Work in the writer's hands, with the answer that it gets once its transaction has ended. */
final class QueuedJob<T> {
  final long appId;
  final long cost;
  final CompletableFuture<T> answer = new CompletableFuture<>();
  private final WriteJob<T> work;
  private Runnable conclusion = () -> {};

  QueuedJob(long appId, WriteJob<T> work) {
    this.appId = appId;
    this.work = work;
    this.cost = work.cost();
  }

  boolean isPatient() {
    return work.isPatient();
  }

  boolean goesLast() {
    return work.goesLast();
  }

  void prepare(AppTransaction tx) {
    work.prepare(tx);
  }

  void run(AppTransaction tx) {
    if (tx.appDeleted()) {
      refuse(Writer.appDeleted());
      return;
    }
    try {
      T result = work.run(tx);
      conclusion = () -> answer.complete(result);
    } catch (SquirrelException e) {
      refuse(e);
    }
  }

  void refuse(SquirrelException refusal) {
    conclusion = () -> answer.completeExceptionally(refusal);
  }

  void conclude() {
    conclusion.run();
  }
}
