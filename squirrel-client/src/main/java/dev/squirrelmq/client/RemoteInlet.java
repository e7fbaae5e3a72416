package dev.squirrelmq.client;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

record RemoteInlet(
    ApiTransport endpoint,
    String subscription,
    BlockingCallPool pulls,
    BlockingCallPool receiptCalls)
    implements Inlet {
  @Override
  public CompletableFuture<List<Delivery>> pull(Request request) {
    // One try only: a caller that pulls does so in a loop, and wants to know of an outage.
    return pulls.call(
        () ->
            endpoint
                .sendOnce(action("pull").json(Requests.Pull.of(request)).taking(request.maxWait()))
                .as(Replies.Deliveries.class)
                .deliveries());
  }

  @Override
  public CompletableFuture<List<String>> ack(List<String> receipts) {
    return settle("ack", new Requests.Receipts(receipts));
  }

  @Override
  public CompletableFuture<List<String>> skip(List<String> receipts) {
    return settle("skip", new Requests.Receipts(receipts));
  }

  @Override
  public CompletableFuture<List<String>> nack(
      List<String> receipts, @Nullable Duration delay, @Nullable String error) {
    return settle("nack", new Requests.Nack(receipts, delay, error));
  }

  @Override
  public CompletableFuture<List<String>> reject(List<String> receipts, @Nullable String error) {
    return settle("reject", new Requests.Reject(receipts, error));
  }

  @Override
  public CompletableFuture<List<String>> extend(List<String> receipts, Duration lease) {
    return settle("extend", new Requests.Extend(receipts, lease));
  }

  @Override
  public CompletableFuture<List<String>> release(List<String> receipts) {
    return settle("release", new Requests.Receipts(receipts));
  }

  private CompletableFuture<List<String>> settle(String action, Object request) {
    return Futures.of(
        () -> {
          ApiRequest call = action(action).json(request).repeatable();
          return receiptCalls.call(() -> endpoint.send(call).as(Replies.Stale.class).stale());
        });
  }

  private ApiRequest action(String action) {
    return ApiRequest.post("subscriptions", RemoteResources.checked(subscription), action);
  }
}
