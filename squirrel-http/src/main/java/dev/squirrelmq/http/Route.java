package dev.squirrelmq.http;

import dev.squirrelmq.Body;
import dev.squirrelmq.json.Schemas;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One operation: what it takes, what it answers and how it runs. Both the server and the OpenAPI
 * document are made from these, so the two cannot differ.
 */
final class Route {
  static final String IN_QUERY = "-";

  final HttpMethod method;
  final String path;
  final String id;
  final String summary;

  /** The name of the path's one variable, or empty. */
  final String variable;

  final List<Parameter> query = new ArrayList<>();
  final List<Parameter> headers = new ArrayList<>();
  final Map<String, Schema> bodies = new LinkedHashMap<>();
  final Map<Integer, Answer> answers = new TreeMap<>();
  int bodyLimit = HttpLimits.JSON_BYTES;

  /** Whether the handler reads {@code Squirrel-*} headers. Otherwise they are refused. */
  boolean takesOptions;

  String optionsAdvice = "this route takes only " + Head.APP;

  /** Accepts a token that is good for this route alone. */
  Predicate<String> ownToken = token -> false;

  /** Set instead of the handler where no token is needed. */
  @Nullable Function<Head, Reply> open;

  /** Gives the variable's value in the query, while the path has {@link #IN_QUERY} in its place. */
  @Nullable Parameter variableInQuery;

  Work work = Work.ASYNCHRONOUS;
  Function<Call, CompletableFuture<Reply>> handler =
      call -> CompletableFuture.failedFuture(new IllegalStateException("no handler"));

  private final String prefix;
  private final String suffix;

  Route(HttpMethod method, String path, String id, String summary) {
    this.method = method;
    this.path = path;
    this.id = id;
    this.summary = summary;
    String[] parts = path.split("[{}]", -1);
    this.prefix = parts[0];
    this.variable = parts.length == 1 ? "" : parts[1];
    this.suffix = parts.length == 1 ? "" : parts[2];
  }

  /** What stands for the variable in a path that is this route's, or else null. */
  @Nullable String match(String actual) {
    int end = actual.length() - suffix.length();
    if (end < prefix.length() || !actual.startsWith(prefix) || !actual.endsWith(suffix)) {
      return null;
    }
    String value = actual.substring(prefix.length(), end);
    return (variable.isEmpty() ? value.isEmpty() : value.indexOf('/') < 0) ? value : null;
  }

  Route query(Parameter... parameters) {
    query.addAll(List.of(parameters));
    return this;
  }

  /** For a variable that is free text, which proxies may decode or tidy up in a path. */
  Route variableAlsoAs(String name) {
    variableInQuery =
        new Parameter(
            name, String.class, "The `" + variable + "`, if the path has `-` in its place.");
    return query(variableInQuery);
  }

  Route headers(List<Parameter> parameters) {
    headers.addAll(parameters);
    return this;
  }

  Route takes(Class<?> json) {
    return takes(Body.JSON, schemas -> schemas.of(json));
  }

  Route takes(String contentType, Schema schema) {
    bodies.put(contentType, schema);
    return this;
  }

  Route upTo(int bytes) {
    bodyLimit = bytes;
    return this;
  }

  Route withOptions() {
    takesOptions = true;
    return this;
  }

  Route withoutOptions(String advice) {
    optionsAdvice = advice;
    return this;
  }

  Route alsoFor(Predicate<String> token) {
    ownToken = token;
    return this;
  }

  Route answers(int status, Class<?> json) {
    return answers(status, Body.JSON, schemas -> schemas.of(json));
  }

  Route answers(int status, String contentType, @Nullable Schema schema) {
    answers.put(status, new Answer(contentType, schema));
    return this;
  }

  Route lists(Class<?> item) {
    return query(Parameter.LIMIT, Parameter.CURSOR)
        .answers(200, Body.JSON, schemas -> schemas.pageOf(item));
  }

  /** Runs on the event loop, for anybody. */
  Route open(Function<Head, Reply> answer) {
    open = answer;
    return this;
  }

  /** Runs on the event loop, unless the body is large. */
  Route asynchronous(Function<Call, CompletableFuture<Reply>> answer) {
    handler = answer;
    return this;
  }

  Route blocking(Function<Call, Reply> answer) {
    work = Work.BLOCKING;
    handler =
        call -> {
          if (method.equals(HttpMethod.POST) && bodies.isEmpty()) {
            call.json(Nothing.class);
          }
          return CompletableFuture.completedFuture(answer.apply(call));
        };
    return this;
  }

  /** Blocks for as long as a backlog is large. */
  Route bulk(Function<Call, Reply> answer) {
    blocking(answer).work = Work.BULK;
    return this;
  }

  enum Work {
    ASYNCHRONOUS,
    BLOCKING,
    BULK
  }

  /** Put off until the OpenAPI document is asked for. */
  interface Schema {
    Schema BYTES = schemas -> Map.of("type", "string", "format", "binary");

    Map<String, Object> in(Schemas schemas);

    static Schema oneOrMany(Class<?> item) {
      return schemas -> Map.of("oneOf", List.of(schemas.of(item), schemas.of(item.arrayType())));
    }
  }

  /** A reply without a schema has no body. */
  record Answer(String contentType, @Nullable Schema schema) {}

  /** The body of an action that takes none: any field in it is a mistake. */
  private record Nothing() {}
}
