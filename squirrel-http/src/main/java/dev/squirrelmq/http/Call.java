package dev.squirrelmq.http;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.json.Json;
import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An authenticated request, as a route sees it. */
final class Call {
  private final Head head;
  private final @Nullable Squirrel squirrel;
  private final Allowance allowance;
  private final CompletableFuture<?> clientGone;
  private final String subject;
  private final Query query;
  private final RequestBody body;

  Call(
      Head head,
      Routes.Match match,
      @Nullable Squirrel squirrel,
      Allowance allowance,
      CompletableFuture<?> clientGone) {
    Route route = match.route();
    if (!route.takesOptions && !head.options().isEmpty()) {
      throw PublishHeaders.unknown(head.options().get(0).getKey(), route.optionsAdvice);
    }
    this.head = head;
    this.squirrel = squirrel;
    this.allowance = allowance;
    this.clientGone = clientGone;
    this.subject = WireText.decode(route.variable, match.variable());
    this.query = Query.parse(head.query(), route.query);
    this.body = new RequestBody(head, route.bodyLimit, allowance);
  }

  Squirrel squirrel() {
    return requireNonNull(squirrel);
  }

  /** Whether the token was the route's own, which the engine does not know. */
  boolean hasOwnToken() {
    return squirrel == null;
  }

  /** The name, id or topic in the path. */
  String subject() {
    return subject;
  }

  Head head() {
    return head;
  }

  Query query() {
    return query;
  }

  Allowance allowance() {
    return allowance;
  }

  RequestBody requestBody() {
    return body;
  }

  /** The body's bytes, inflated. They can be had once. */
  byte[] body() {
    return body.take();
  }

  <T> T json(Class<T> type) {
    return Json.read(body(), type);
  }

  /** Ends a wait that nobody would see the end of. */
  <T> CompletableFuture<T> untilClientGoes(CompletableFuture<T> wait) {
    // Held weakly: its result may be large, and must not stay until the request is over.
    WeakReference<CompletableFuture<T>> open = new WeakReference<>(wait);
    var unused =
        clientGone.thenRun(
            () -> Optional.ofNullable(open.get()).ifPresent(still -> still.cancel(false)));
    return wait;
  }
}
