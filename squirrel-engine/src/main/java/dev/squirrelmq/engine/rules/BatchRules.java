package dev.squirrelmq.engine.rules;

import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.PhaseRules;
import java.util.List;

/** The rules that a transaction runs around its jobs. */
public final class BatchRules implements PhaseRules {
  @Override
  public void continueFanOut(AppTransaction tx) {
    WideFanOut.step(tx);
  }

  @Override
  public void doDeferred(List<AppTransaction> apps) {
    OrderKeyQueues.update(apps);
    for (AppTransaction tx : apps) {
      new Overflow(tx).trimGrownBacklogs();
      new DeadLetters(tx).publishCopies();
      new Alerts(tx).update();
    }
  }
}
