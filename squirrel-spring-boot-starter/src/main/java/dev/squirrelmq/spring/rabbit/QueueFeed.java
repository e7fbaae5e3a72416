package dev.squirrelmq.spring.rabbit;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.spring.listener.BrokerQueues;
import dev.squirrelmq.spring.rabbit.UnackedMessage.Disposition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Pulls from a queue, and settles with Squirrel. The broker hears of a message only once Squirrel
 * has its receipt, so a crash between the two repeats the message and never strands it.
 */
final class QueueFeed implements BrokerQueues.Feed {
  private static final CompletableFuture<List<String>> NONE_STALE =
      CompletableFuture.completedFuture(List.of());

  private final ListenerQueueConsumer consumer;
  private final Inlet squirrel;
  private final Map<String, UnackedMessage> byReceipt = new ConcurrentHashMap<>();

  /** Receipt calls complete on threads that must not wait for the broker. */
  private final ExecutorService settler =
      Executors.newSingleThreadExecutor(DaemonThreads.named("squirrel-rabbitmq-acks"));

  QueueFeed(ListenerQueueConsumer consumer, Inlet squirrel) {
    this.consumer = consumer;
    this.squirrel = squirrel;
  }

  /** It waits on the calling thread, which is the listener loop's own. */
  @Override
  public CompletableFuture<List<Delivery>> pull(Request request) {
    List<Delivery> fresh = new ArrayList<>();
    try {
      for (UnackedMessage taken : consumer.take(request.max(), request.maxWait())) {
        UnackedMessage earlier = byReceipt.put(taken.delivery().receipt(), taken);
        if (earlier == null) {
          fresh.add(taken.delivery());
        } else {
          // A second copy, as after a reconnect: the call that is running will settle this one.
          earlier.settle(Disposition.DONE);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return CompletableFuture.failedFuture(e);
    }
    return CompletableFuture.completedFuture(fresh);
  }

  @Override
  public CompletableFuture<List<String>> ack(List<String> receipts) {
    return settle(receipts, squirrel::ack, Disposition.DONE);
  }

  @Override
  public CompletableFuture<List<String>> skip(List<String> receipts) {
    return settle(receipts, squirrel::skip, Disposition.DONE);
  }

  @Override
  public CompletableFuture<List<String>> nack(
      List<String> receipts, @Nullable Duration delay, @Nullable String error) {
    return settle(receipts, known -> squirrel.nack(known, delay, error), Disposition.RETURNED);
  }

  @Override
  public CompletableFuture<List<String>> reject(List<String> receipts, @Nullable String error) {
    return settle(receipts, known -> squirrel.reject(known, error), Disposition.RETURNED);
  }

  /** The broker keeps a message for its consumer without a lease. */
  @Override
  public CompletableFuture<List<String>> extend(List<String> receipts, Duration lease) {
    return NONE_STALE;
  }

  @Override
  public CompletableFuture<List<String>> release(List<String> receipts) {
    tellBroker(receipts, Disposition.REQUEUED);
    return NONE_STALE;
  }

  @Override
  public void stop() {
    consumer.stop();
  }

  @Override
  public void close() {
    settler.shutdown();
    consumer.close();
  }

  private CompletableFuture<List<String>> settle(
      List<String> receipts,
      Function<List<String>, CompletableFuture<List<String>>> call,
      Disposition withoutReceipt) {
    Map<Boolean, List<String>> real =
        receipts.stream().collect(Collectors.partitioningBy(this::isReal));
    tellBroker(real.getOrDefault(false, List.of()), withoutReceipt);
    List<String> awaited = real.getOrDefault(true, List.of());
    if (awaited.isEmpty()) {
      return NONE_STALE;
    }
    return call.apply(awaited)
        .whenCompleteAsync(
            (stale, failure) -> {
              if (failure == null) {
                tellBroker(awaited, Disposition.DONE);
              } else if (!willBeRepeated(Futures.cause(failure))) {
                tellBroker(awaited, Disposition.RETURNED);
              }
            },
            settler);
  }

  private boolean isReal(String receipt) {
    UnackedMessage taken = byReceipt.get(receipt);
    return taken != null && taken.hasReceipt();
  }

  private static boolean willBeRepeated(Throwable failure) {
    return failure instanceof SquirrelException refusal && refusal.retryAfter() != null;
  }

  private void tellBroker(List<String> receipts, Disposition disposition) {
    for (String receipt : receipts) {
      UnackedMessage taken = byReceipt.remove(receipt);
      if (taken != null) {
        taken.settle(disposition);
      }
    }
  }
}
