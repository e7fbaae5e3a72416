package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.expression.Verdict;
import dev.squirrelmq.engine.rules.RescreenJob;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.tx.Offer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Deliveries with stored messages, after the subscription's present expressions. Screening keeps no
 * result in the store, and the expressions may have changed since, so they run again here.
 *
 * @param ready with the bodies that the target is to get
 * @param rescreened those that no longer pass, or have outgrown their weight; screening has them
 *     again
 * @param unevaluated those for which there was no time
 */
record TransformedOffers(List<Offer> ready, List<Pending> rescreened, List<Pending> unevaluated) {
  static CompletableFuture<TransformedOffers> of(
      DeliveryContext context, long appId, Pipeline pipeline, List<Offer> stored) {
    if (pipeline.isEmpty()) {
      return CompletableFuture.completedFuture(new TransformedOffers(stored, List.of(), List.of()));
    }
    return context
        .evaluator()
        .evaluate(pipeline, stored.stream().map(Offer::message).toList())
        .thenApply(verdicts -> sort(stored, verdicts))
        .thenCompose(
            offers ->
                offers.rescreened.isEmpty()
                    ? CompletableFuture.completedFuture(offers)
                    : context
                        .writer()
                        .submit(appId, new RescreenJob(offers.rescreened))
                        .thenApply(count -> offers));
  }

  private static TransformedOffers sort(List<Offer> stored, List<Verdict> verdicts) {
    TransformedOffers offers =
        new TransformedOffers(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < stored.size(); i++) {
      Pending delivery = stored.get(i).delivery();
      if (i >= verdicts.size()) {
        offers.unevaluated.add(delivery);
      } else if (verdicts.get(i) instanceof Verdict.Passed passed
          && passed.message().head().weight() <= delivery.weight()) {
        offers.ready.add(new Offer(delivery, passed.message()));
      } else {
        offers.rescreened.add(delivery);
      }
    }
    return offers;
  }
}
