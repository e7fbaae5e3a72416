package dev.squirrelmq.engine.rules;

import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.List;

/**
 * Sends deliveries back to screening that were about to be handed out, and whose expressions no
 * longer let them through as they are. It costs them no attempt.
 */
public record RescreenJob(List<Pending> deliveries) implements WriteJob<Integer> {
  @Override
  public void prepare(AppTransaction tx) {
    deliveries.forEach(delivery -> tx.pending().expect(delivery.key()));
  }

  @Override
  public boolean sendsStatements() {
    return false;
  }

  @Override
  public long cost() {
    return deliveries.size() * ROW;
  }

  @Override
  public Integer run(AppTransaction tx) {
    for (Pending seen : deliveries) {
      Pending delivery = tx.pending().get(seen.key());
      if (delivery != null
          && delivery.stage() == seen.stage()
          && delivery.tries().turn() == seen.tries().turn()) {
        Pending unscreened = delivery.asReleased().asUnscreened();
        tx.setPending(unscreened);
        tx.changes(seen.key().subscriptionId()).screen(unscreened, null);
      }
    }
    return deliveries.size();
  }
}
