package dev.squirrelmq.push;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** One push subscription: it turns deliveries into requests, and replies into outcomes. */
final class PushTarget implements Target {
  private final TargetSettings.Http settings;
  private final PushRequests requests;
  private final HostClient client;
  private final Authenticator authenticator;
  private final Stagger failures;
  private final Runnable onClose;
  private final AtomicBoolean closed = new AtomicBoolean();

  PushTarget(
      TargetSettings.Http settings,
      PushRequests requests,
      HostClient client,
      Authenticator authenticator,
      Stagger failures,
      Runnable onClose) {
    this.settings = settings;
    this.requests = requests;
    this.client = client;
    this.authenticator = authenticator;
    this.failures = failures;
    this.onClose = onClose;
  }

  @Override
  public List<CompletionStage<Outcome>> send(List<Outbound> deliveries) {
    List<CompletableFuture<Outcome>> outcomes =
        deliveries.stream().map(delivery -> new CompletableFuture<Outcome>()).toList();
    try {
      client.loop().runOnContext(onLoop -> pushAll(deliveries, outcomes));
    } catch (RejectedExecutionException e) {
      outcomes.forEach(
          outcome -> outcome.complete(new Outcome.Unavailable("the node is stopping")));
    }
    return List.copyOf(outcomes);
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      onClose.run();
    }
  }

  private void pushAll(List<Outbound> deliveries, List<CompletableFuture<Outcome>> outcomes) {
    for (int i = 0; i < deliveries.size(); i++) {
      try {
        push(deliveries.get(i).delivery(), outcomes.get(i));
      } catch (RuntimeException e) {
        outcomes.get(i).completeExceptionally(e);
      }
    }
  }

  private void push(Delivery delivery, CompletableFuture<Outcome> outcome) {
    authenticator
        .send(authorization -> client.post(route -> requests.of(delivery, route, authorization)))
        .map(reply -> Outcomes.of(reply, settings))
        .onComplete(outcome::complete, cause -> completeStaggered(outcome, Outcomes.of(cause)));
  }

  private void completeStaggered(CompletableFuture<Outcome> outcome, Outcome failure) {
    long wait = TimeUnit.NANOSECONDS.toMillis(failures.reserve(System.nanoTime()));
    if (wait == 0) {
      outcome.complete(failure);
    } else {
      client.loop().owner().setTimer(wait, id -> outcome.complete(failure));
    }
  }
}
