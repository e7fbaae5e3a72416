package dev.squirrelmq.engine.commit;

import dev.squirrelmq.SquirrelException;
import java.util.concurrent.CompletableFuture;

/** Work in the writer's hands, with the answer that it gets once its transaction has ended. */
final class Job<T> {
  final long appId;
  final long cost;
  final CompletableFuture<T> answer = new CompletableFuture<>();
  private final Work<T> work;
  private Runnable conclusion = () -> {};

  Job(long appId, Work<T> work) {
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

  void prepare(Ledger ledger) {
    work.prepare(ledger);
  }

  void run(Ledger ledger) {
    if (ledger.appDeleted()) {
      refuse(Writer.appDeleted());
      return;
    }
    try {
      T result = work.run(ledger);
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
