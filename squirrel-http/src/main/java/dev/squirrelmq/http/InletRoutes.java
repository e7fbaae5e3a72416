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

/** Pulling, and the five receipt calls. */
final class InletRoutes {
  private static final Logger LOG = LoggerFactory.getLogger(InletRoutes.class);

  /** About what a delivery takes in memory besides its body and headers. */
  private static final int DELIVERY_BYTES = 512;

  private InletRoutes() {}

  static List<Route> all() {
    return List.of(
        route("pull", "Take deliveries under a lease")
            .takes(Inlet.Request.class)
            .answers(200, Replies.Deliveries.class)
            .asynchronous(call -> pull(call, call.json(Inlet.Request.class), true)),
        settling(
            "ack",
            "Settle as delivered",
            Requests.Receipts.class,
            (inlet, given) -> inlet.ack(given.receipts())),
        settling(
            "skip",
            "Settle as delivered, and as handled before",
            Requests.Receipts.class,
            (inlet, given) -> inlet.skip(given.receipts())),
        settling(
            "nack",
            "Record a failed attempt",
            Requests.Nack.class,
            (inlet, given) -> inlet.nack(given.receipts(), given.delay(), given.error())),
        settling(
            "reject",
            "Make dead at once",
            Requests.Reject.class,
            (inlet, given) -> inlet.reject(given.receipts(), given.error())),
        settling(
            "extend",
            "Move the end of leases",
            Requests.Extend.class,
            (inlet, given) -> inlet.extend(given.receipts(), given.lease())),
        settling(
            "release",
            "Hand back untouched",
            Requests.Receipts.class,
            (inlet, given) -> inlet.release(given.receipts())));
  }

  private static Route route(String action, String summary) {
    return new Route(POST, "/v1/subscriptions/{name}/" + action, action, summary);
  }

  private static <T> Route settling(
      String action,
      String summary,
      Class<T> body,
      BiFunction<Inlet, T, CompletableFuture<List<String>>> settle) {
    return route(action, summary)
        .takes(body)
        .answers(200, Replies.Stale.class)
        .asynchronous(
            call ->
                settle
                    .apply(inlet(call), call.json(body))
                    .thenApply(stale -> Reply.deferred(200, new Replies.Stale(stale))));
  }

  /**
   * A reply's size is known only once its deliveries are claimed. What there is no memory for goes
   * back at once, at no attempt's cost; if that is all of it, the pull waits for room for one.
   */
  private static CompletableFuture<Reply> pull(Call call, Inlet.Request request, boolean mayWait) {
    Inlet inlet = inlet(call);
    return call.untilClientGoes(inlet.pull(request))
        .thenCompose(
            claimed -> {
              int kept = claimed.size();
              while (kept > 0 && !call.allowance().tryCover(weight(claimed.subList(0, kept)))) {
                kept /= 2;
              }
              CompletableFuture<?> released = release(inlet, claimed.subList(kept, claimed.size()));
              if (kept > 0 || claimed.isEmpty()) {
                List<Delivery> sent = List.copyOf(claimed.subList(0, kept));
                return CompletableFuture.completedFuture(
                    Reply.streamed(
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
                  .thenCompose(done -> call.allowance().cover(first))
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

  private static Inlet inlet(Call call) {
    return call.squirrel().inlet(call.subject());
  }
}
