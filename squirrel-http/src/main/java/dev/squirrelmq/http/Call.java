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
    this.query = Query.parse(head.query(), route.query);
    this.subject = subject(match, query);
    this.body = new RequestBody(head, route.bodyLimit, allowance);
  }

  private static String subject(Routes.Match match, Query query) {
    String inPath = WireText.decode(match.route().variable, match.variable());
    Parameter parameter = match.route().variableInQuery;
    String inQuery = parameter == null ? null : query.text(parameter);
    if (parameter == null || inQuery == null) {
      return inPath;
    }
    if (!inPath.equals(Route.IN_QUERY)) {
      throw Rules.broken(
          "the query parameter",
          parameter.name(),
          "needs " + Route.IN_QUERY + " in the path, in place of " + Rules.quote(inPath));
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
