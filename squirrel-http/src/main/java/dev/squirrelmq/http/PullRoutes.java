package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.json.PullReply;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pulling, and the calls that settle receipts. */
final class PullRoutes {
  private static final Logger LOG = LoggerFactory.getLogger(PullRoutes.class);

  /** About what a delivery takes in memory besides its body and headers. */
  private static final int DELIVERY_BYTES = 512;

  private PullRoutes() {}

  static List<ApiRoute> all() {
    return List.of(
        route("pull")
            .asynchronous(call -> pull(call, call.json(Requests.Pull.class).withDefaults(), true)),
        settling("ack", Requests.Receipts.class, (inlet, given) -> inlet.ack(given.receipts())),
        settling("skip", Requests.Receipts.class, (inlet, given) -> inlet.skip(given.receipts())),
        settling(
            "nack",
            Requests.Nack.class,
            (inlet, given) -> inlet.nack(given.receipts(), given.delay(), given.error())),
        settling(
            "reject",
            Requests.Reject.class,
            (inlet, given) -> inlet.reject(given.receipts(), given.error())),
        settling(
            "extend",
            Requests.Extend.class,
            (inlet, given) -> inlet.extend(given.receipts(), given.lease())),
        settling(
            "release", Requests.Receipts.class, (inlet, given) -> inlet.release(given.receipts())));
  }

  private static ApiRoute route(String action) {
    return new ApiRoute(POST, "/v1/subscriptions/{name}/" + action);
  }

  private static <T> ApiRoute settling(
      String action, Class<T> body, BiFunction<Inlet, T, CompletableFuture<List<String>>> settle) {
    return route(action)
        .asynchronous(
            call ->
                settle
                    .apply(inlet(call), call.json(body))
                    .thenApply(stale -> ApiReply.deferred(200, new Replies.Stale(stale))));
  }

  /**
   * A reply's size is known only once its deliveries are claimed. Deliveries that do not fit into
   * memory are released, which costs no attempt. If none fits, the pull waits for enough memory for
   * the first.
   */
  private static CompletableFuture<ApiReply> pull(
      ApiCall call, Inlet.Request request, boolean mayWait) {
    Inlet inlet = inlet(call);
    return call.untilClientGoes(inlet.pull(request))
        .thenCompose(
            claimed -> {
              int kept = claimed.size();
              while (kept > 0 && !call.memory().tryCover(weight(claimed.subList(0, kept)))) {
                kept /= 2;
              }
              CompletableFuture<?> released = release(inlet, claimed.subList(kept, claimed.size()));
              if (kept > 0 || claimed.isEmpty()) {
                List<Delivery> sent = List.copyOf(claimed.subList(0, kept));
                return CompletableFuture.completedFuture(
                    ApiReply.streamed(
                        new PullReply(sent),
                        () -> {
                          var unused = release(inlet, sent);
                        }));
              }
              if (!mayWait) {
                throw Problems.nodeBusy(
                    "other replies hold all the memory that this node has for them");
              }
              long first = weight(claimed.subList(0, 1));
              Inlet.Request one = new Inlet.Request(1, Duration.ZERO, request.lease());
              return released
                  .thenCompose(done -> call.memory().cover(first))
                  .thenCompose(room -> pull(call, one, false));
            });
  }

  private static CompletableFuture<?> release(Inlet inlet, List<Delivery> deliveries) {
    if (deliveries.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    return inlet
        .release(deliveries.stream().map(Delivery::receipt).toList())
        .exceptionally(
            failure -> {
              LOG.debug("Deliveries that were not sent must wait for their lease to end", failure);
              return List.of();
            });
  }

  private static long weight(List<Delivery> deliveries) {
    long bytes = 0;
    for (Delivery delivery : deliveries) {
      bytes += DELIVERY_BYTES + delivery.message().body().size();
      for (Map.Entry<String, String> header : delivery.message().headers().entrySet()) {
        bytes += header.getKey().length() + header.getValue().length();
      }
    }
    return bytes;
  }

  private static Inlet inlet(ApiCall call) {
    return call.squirrel().inlet(call.subject());
  }
}
