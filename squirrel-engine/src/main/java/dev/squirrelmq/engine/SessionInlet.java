package dev.squirrelmq.engine;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.rules.Settlement;
import dev.squirrelmq.engine.spi.connector.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A caller's pull and receipt calls on one subscription. */
record SessionInlet(Session session, String subscription) implements Inlet {
  @Override
  public CompletableFuture<List<Delivery>> pull(Request request) {
    CompletableFuture<List<Delivery>> pulled =
        session.services().pulls().pull(session.scope().caller(), subscription, request);
    Executor completions = session.completions();
    if (completions == null) {
      return pulled;
    }
    CompletableFuture<List<Delivery>> answer = new CompletableFuture<>();
    Async.handle(
        session.handOver(pulled),
        deliveries -> {
          if (!answer.complete(deliveries)) {
            Async.letGo(release(deliveries.stream().map(Delivery::receipt).toList()));
          }
        },
        answer::completeExceptionally);
    Async.handle(answer, deliveries -> {}, failure -> pulled.cancel(false));
    return answer;
  }

  @Override
  public CompletableFuture<List<String>> ack(List<String> receipts) {
    return settle(receipts, () -> new Settlement.Acked(false));
  }

  @Override
  public CompletableFuture<List<String>> skip(List<String> receipts) {
    return settle(receipts, () -> new Settlement.Acked(true));
  }

  @Override
  public CompletableFuture<List<String>> nack(
      List<String> receipts, @Nullable Duration delay, @Nullable String error) {
    return settle(
        receipts,
        () -> {
          Rules.duration("delay", delay, Duration.ZERO, Limits.LONGEST_DELAY);
          return new Settlement.Nacked(
              new Outcome.Failed(
                  Outcome.Kind.REFUSED, requireNonNullElse(error, "the consumer failed")),
              delay);
        });
  }

  @Override
  public CompletableFuture<List<String>> reject(List<String> receipts, @Nullable String error) {
    return settle(
        receipts,
        () ->
            new Settlement.Nacked(
                new Outcome.Failed(
                    Outcome.Kind.REJECTED, requireNonNullElse(error, "the consumer rejected it")),
                null));
  }

  @Override
  public CompletableFuture<List<String>> extend(List<String> receipts, Duration lease) {
    return settle(
        receipts,
        () -> {
          Rules.duration("lease", lease, Limits.SHORTEST_TIME, Limits.LONGEST_LEASE);
          return new Settlement.Extended(lease);
        });
  }

  @Override
  public CompletableFuture<List<String>> release(List<String> receipts) {
    return settle(receipts, Settlement.Released::new);
  }

  private CompletableFuture<List<String>> settle(
      List<String> receipts, Supplier<Settlement> settlement) {
    return session.handOver(
        Futures.of(
            () ->
                session
                    .services()
                    .pulls()
                    .settle(
                        session.scope().caller(),
                        subscription,
                        List.copyOf(receipts),
                        settlement.get())));
  }
}
