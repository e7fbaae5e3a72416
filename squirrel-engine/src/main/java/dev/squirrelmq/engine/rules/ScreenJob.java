package dev.squirrelmq.engine.rules;

import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.expression.Verdict;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.List;

/**
 * Applies the verdicts of expressions to unscreened deliveries: each is admitted, dropped or
 * rejected. A verdict that is repeated or outdated changes nothing.
 */
public record ScreenJob(List<Decision> decisions) implements WriteJob<Integer> {
  @Override
  public void prepare(AppTransaction tx) {
    decisions.forEach(decision -> tx.pending().expect(decision.delivery().key()));
  }

  @Override
  public boolean sendsStatements() {
    return false;
  }

  @Override
  public long cost() {
    return decisions.size() * ROW;
  }

  @Override
  public Integer run(AppTransaction tx) {
    for (Decision decision : decisions) {
      Pending delivery = tx.pending().get(decision.delivery().key());
      SubscriptionRow subscription =
          tx.app().subscription(decision.delivery().key().subscriptionId());
      if (delivery != null && delivery.isUnscreened() && subscription != null) {
        apply(new Transitions(tx, subscription), delivery, decision);
      }
    }
    return decisions.size();
  }

  private static void apply(Transitions transitions, Pending delivery, Decision decision) {
    AppTransaction tx = transitions.tx();
    SubscriptionRow subscription = transitions.subscription();
    if (!decision.pipeline().equals(Pipeline.of(tx.app(), subscription))) {
      tx.changes(subscription.id()).screen(delivery, null);
    } else if (decision.verdict() instanceof Verdict.Passed passed) {
      transitions.admit(delivery, passed.message());
    } else if (!(decision.verdict() instanceof Verdict.Failed failed)) {
      transitions.drop(delivery);
    } else if (delivery.stage() == Pending.Stage.BLOCKED) {
      // Only the first of an order key can hold the others back. It fails again when it is first.
      transitions.admit(delivery, null);
    } else if (transitions.hasKilledEnough()) {
      tx.changes(subscription.id()).screen(delivery, null);
    } else {
      transitions.reject(delivery, failed.error());
    }
  }

  /** What a pipeline made of a delivery's message. */
  public record Decision(Pending delivery, Pipeline pipeline, Verdict verdict) {}
}
