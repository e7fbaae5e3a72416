package dev.squirrelmq.http;

import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One operation of the API: what it accepts, and on which threads its handler runs. */
final class ApiRoute {
  /** Stands in a path for a variable whose value is in the query. */
  static final String IN_QUERY = "-";

  final HttpMethod method;

  /** As in the OpenAPI document, with variables in braces. Only a webhook's has more than one. */
  final String path;

  /** The query parameters that it takes. Any other is refused. */
  final List<String> query = new ArrayList<>();

  int bodyLimit = HttpLimits.JSON_BYTES;

  /** Whether the handler reads {@code Squirrel-*} headers. Otherwise they are refused. */
  boolean takesOptions;

  String optionsAdvice = "this route takes only " + RequestHead.APP;

  /** Accepts a token that is good for this route alone. */
  Predicate<String> ownToken = token -> false;

  /** The query parameter that may give the variable's value. */
  @Nullable String variableInQuery;

  /** Set instead of the handler where no token is needed. */
  @Nullable Function<RequestHead, CompletableFuture<ApiReply>> open;

  /** Whether a webhook source answers, in place of a handler. */
  boolean isWebhook;

  Execution execution = Execution.ASYNCHRONOUS;
  Function<ApiCall, CompletableFuture<ApiReply>> handler =
      call -> CompletableFuture.failedFuture(new IllegalStateException("no handler"));

  ApiRoute(HttpMethod method, String path) {
    this.method = method;
    this.path = path;
  }

  /** The name of the path's variable, or empty. */
  String variable() {
    int start = path.indexOf('{');
    return start < 0 ? "" : path.substring(start + 1, path.indexOf('}'));
  }

  /** The variable's value in a request's path, as it was sent. */
  String variableIn(String requestPath) {
    int start = path.indexOf('{');
    if (start < 0) {
      return "";
    }
    int end = requestPath.indexOf('/', start);
    return requestPath.substring(start, end < 0 ? requestPath.length() : end);
  }

  ApiRoute query(String... names) {
    query.addAll(List.of(names));
    return this;
  }

  ApiRoute paged() {
    return query(QueryString.LIMIT, QueryString.CURSOR);
  }

  /** For a variable that is free text, which proxies may decode or tidy up in a path. */
  ApiRoute variableAlsoAs(String parameter) {
    variableInQuery = parameter;
    return query(parameter);
  }

  ApiRoute upTo(int bytes) {
    bodyLimit = bytes;
    return this;
  }

  ApiRoute withOptions() {
    takesOptions = true;
    return this;
  }

  ApiRoute withoutOptions(String advice) {
    optionsAdvice = advice;
    return this;
  }

  ApiRoute alsoFor(Predicate<String> token) {
    ownToken = token;
    return this;
  }

  /** Runs on the event loop, and needs no token. */
  ApiRoute open(Function<RequestHead, ApiReply> answer) {
    return openAsynchronous(answer.andThen(CompletableFuture::completedFuture));
  }

  /** Like {@link #open}, for an answer that comes later. */
  ApiRoute openAsynchronous(Function<RequestHead, CompletableFuture<ApiReply>> answer) {
    open = answer;
    return this;
  }

  /** Needs no token, because the source verifies the request. */
  ApiRoute webhook() {
    isWebhook = true;
    return this;
  }

  /** Runs on the event loop, unless the body is large. */
  ApiRoute asynchronous(Function<ApiCall, CompletableFuture<ApiReply>> answer) {
    handler = answer;
    return this;
  }

  /** Runs on a pool, and may wait for the store. */
  ApiRoute blocking(Function<ApiCall, ApiReply> answer) {
    execution = Execution.BLOCKING;
    handler = call -> CompletableFuture.completedFuture(answer.apply(call));
    return this;
  }

  /** Like {@link #blocking}, for an action that takes no body. Any field in one is refused. */
  ApiRoute blockingWithoutBody(Function<ApiCall, ApiReply> answer) {
    return blocking(
        call -> {
          call.json(NoFields.class);
          return answer.apply(call);
        });
  }

  /** Runs on a pool of its own, because it works through a backlog and may take minutes. */
  ApiRoute bulk(Function<ApiCall, ApiReply> answer) {
    blocking(answer).execution = Execution.BULK;
    return this;
  }

  @Override
  public String toString() {
    return method + " " + path;
  }

  enum Execution {
    ASYNCHRONOUS,
    BLOCKING,
    BULK
  }

  private record NoFields() {}
}
