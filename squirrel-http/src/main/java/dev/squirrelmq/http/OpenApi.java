package dev.squirrelmq.http;

import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Schemas;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The OpenAPI 3.1 document, made from the routes when it is first asked for. */
final class OpenApi {
  private static final Parameter APP =
      new Parameter(Head.APP, String.class, "The app that the admin acts in; `default` if absent.");
  private static final String DESCRIPTION =
      "Publish to a topic, and every subscriber gets the message, now or later, with a trace."
          + " The values of Squirrel-* headers are percent-encoded UTF-8, and"
          + " Squirrel-Header-NAME sets a header of the message.";

  private final List<Route> routes;
  private final Schemas schemas = new Schemas();
  private byte @Nullable [] json;

  OpenApi(List<Route> routes) {
    this.routes = routes;
  }

  synchronized byte[] json() {
    if (json == null) {
      json = Json.write(document());
    }
    return json;
  }

  private Map<String, Object> document() {
    Map<String, Map<String, Object>> paths = new TreeMap<>();
    for (Route route : routes) {
      paths
          .computeIfAbsent(route.path, path -> new LinkedHashMap<>())
          .put(route.method.name().toLowerCase(Locale.ROOT), operation(route));
    }
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("openapi", "3.1.0");
    document.put("info", Map.of("title", "Squirrel", "version", "1", "description", DESCRIPTION));
    document.put("security", List.of(Map.of("token", List.of())));
    document.put("paths", paths);
    document.put(
        "components",
        Map.of(
            "securitySchemes", Map.of("token", Map.of("type", "http", "scheme", "bearer")),
            "schemas", schemas.components()));
    return document;
  }

  private Map<String, Object> operation(Route route) {
    Map<String, Object> operation = new LinkedHashMap<>();
    operation.put("operationId", route.id);
    operation.put("summary", route.summary);
    operation.put("tags", List.of(tag(route.path)));
    if (route.open != null) {
      operation.put("security", List.of());
    } else {
      operation.put("parameters", parameters(route));
    }
    if (!route.bodies.isEmpty()) {
      Map<String, Object> content = new LinkedHashMap<>();
      route.bodies.forEach(
          (type, schema) -> content.put(type, Map.of("schema", schema.in(schemas))));
      operation.put("requestBody", Map.of("content", content));
    }
    Map<String, Object> responses = new LinkedHashMap<>();
    route.answers.forEach(
        (status, answer) ->
            responses.put(
                status.toString(),
                response(HttpResponseStatus.valueOf(status).reasonPhrase(), answer)));
    responses.put(
        "default",
        response(
            "A refusal", new Route.Answer(Problems.TYPE, all -> all.of(Replies.Problem.class))));
    operation.put("responses", responses);
    return operation;
  }

  private List<Object> parameters(Route route) {
    List<Object> parameters = new ArrayList<>();
    if (!route.variable.isEmpty()) {
      parameters.add(
          Map.of(
              "name",
              route.variable,
              "in",
              "path",
              "required",
              true,
              "schema",
              schemas.of(String.class)));
    }
    route.query.forEach(parameter -> parameters.add(parameter("query", parameter)));
    route.headers.forEach(parameter -> parameters.add(parameter("header", parameter)));
    parameters.add(parameter("header", APP));
    return parameters;
  }

  private Map<String, Object> parameter(String place, Parameter parameter) {
    return Map.of(
        "name", parameter.name(),
        "in", place,
        "description", parameter.description(),
        "schema", schemas.of(parameter.type()));
  }

  private Map<String, Object> response(String description, Route.Answer answer) {
    Route.Schema schema = answer.schema();
    return schema == null
        ? Map.of("description", description)
        : Map.of(
            "description",
            description,
            "content",
            Map.of(answer.contentType(), Map.of("schema", schema.in(schemas))));
  }

  /** Generated clients get a class for each tag. */
  private static String tag(String path) {
    String noun = path.startsWith("/v1/") ? path.split("/", -1)[2] : "node";
    return switch (noun) {
      case "topics", "cloudevents" -> "messages";
      case "routes" -> "subscriptions";
      case "me", "overview" -> "node";
      default -> noun;
    };
  }
}
