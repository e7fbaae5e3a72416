package dev.squirrelmq.engine.rules;

import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.PhaseRules;

/** The rules that a transaction runs around its jobs. */
public final class BatchRules implements PhaseRules {
  @Override
  public void continueFanOut(AppTransaction tx) {
    WideFanOut.step(tx);
  }

  /**
   * One rule can give another more to do: an overflow frees an order key and makes a dead letter.
   */
  @Override
  public void finishDeferred(AppTransaction tx) {
    while (!tx.deferred().isEmpty()) {
      new OrderKeyQueues(tx).update();
      new Overflow(tx).trimGrownBacklogs();
      new DeadLetters(tx).publishCopies();
      new Alerts(tx).update();
    }
  }
}
