package dev.squirrelmq.http;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.json.Json;
import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An authenticated request, as a route sees it. */
final class ApiCall {
  private final RequestHead head;
  private final @Nullable Squirrel squirrel;
  private final MemoryReservation memory;
  private final CompletableFuture<?> clientGone;
  private final String subject;
  private final QueryString query;
  private final RequestBody body;

  ApiCall(
      RequestHead head,
      ApiRoute route,
      @Nullable Squirrel squirrel,
      MemoryReservation memory,
      CompletableFuture<?> clientGone) {
    if (!route.takesOptions && !head.options().isEmpty()) {
      throw PublishHeaders.unknown(head.options().get(0).getKey(), route.optionsAdvice);
    }
    this.head = head;
    this.squirrel = squirrel;
    this.memory = memory;
    this.clientGone = clientGone;
    this.query = QueryString.parse(head.query(), route.query);
    this.subject = subject(route, head, query);
    this.body = new RequestBody(head, route.bodyLimit, memory);
  }

  private static String subject(ApiRoute route, RequestHead head, QueryString query) {
    String inPath = WireText.decode(route.variable(), route.variableIn(head.path()));
    String parameter = route.variableInQuery;
    String inQuery = parameter == null ? null : query.text(parameter);
    if (parameter == null || inQuery == null) {
      return inPath;
    }
    if (!inPath.equals(ApiRoute.IN_QUERY)) {
      throw Rules.broken(
          "the query parameter",
          parameter,
          "needs " + ApiRoute.IN_QUERY + " in the path, in place of " + Rules.quote(inPath));
    }
    return inQuery;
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

  RequestHead head() {
    return head;
  }

  QueryString query() {
    return query;
  }

  MemoryReservation memory() {
    return memory;
  }

  RequestBody requestBody() {
    return body;
  }

  /** The body's bytes, inflated. Call it only once. */
  byte[] body() {
    return body.take();
  }

  <T> T json(Class<T> type) {
    return Json.read(body(), type);
  }

  /** Cancels the wait if the client hangs up. */
  <T> CompletableFuture<T> untilClientGoes(CompletableFuture<T> wait) {
    // The reference is weak, because a large result must not stay until the request is over.
    WeakReference<CompletableFuture<T>> open = new WeakReference<>(wait);
    var unused =
        clientGone.thenRun(
            () -> Optional.ofNullable(open.get()).ifPresent(still -> still.cancel(false)));
    return wait;
  }
}
