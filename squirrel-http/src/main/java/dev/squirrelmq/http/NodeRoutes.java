package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Body;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.Gateway;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of the node itself. The health checks need no thread, no memory and no store. */
final class NodeRoutes {
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";

  private NodeRoutes() {}

  static List<Route> all(Gateway gateway, HttpApi.Options options, OpenApi openApi) {
    return List.of(
        new Route(GET, "/healthz", "getHealth", "Whether the process is up")
            .answers(200, Health.class)
            .open(head -> Reply.ok(new Health("up"))),
        new Route(GET, "/readyz", "getReadiness", "Whether a publish can be accepted")
            .answers(200, Gateway.Readiness.class)
            .answers(503, Gateway.Readiness.class)
            .open(head -> readiness(gateway.readiness())),
        new Route(
                GET, "/metrics", "getMetrics", "Prometheus metrics, for the admin or metrics token")
            .alsoFor(token -> isSame(options.metricsToken(), token))
            .answers(200, "text/plain", schemas -> schemas.of(String.class))
            .blocking(call -> metrics(call, options.metrics())),
        new Route(GET, "/openapi.json", "getOpenApi", "This document")
            .answers(200, Body.JSON, schemas -> Map.of("type", "object"))
            .open(head -> Reply.bytes(200, Body.JSON, openApi.json())));
  }

  private static Reply readiness(Gateway.Readiness state) {
    return state.ready() ? Reply.ok(state) : Reply.json(503, state).header("Retry-After", "1");
  }

  private static Reply metrics(Call call, Supplier<String> metrics) {
    if (!call.hasOwnToken() && !call.squirrel().identity().admin()) {
      throw new SquirrelException.Forbidden(
          "forbidden", "metrics need the admin token or squirrel.metrics-token");
    }
    return Reply.bytes(200, PROMETHEUS, metrics.get().getBytes(UTF_8));
  }

  private static boolean isSame(@Nullable String secret, String token) {
    return secret != null && MessageDigest.isEqual(token.getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  record Health(String status) {}
}
