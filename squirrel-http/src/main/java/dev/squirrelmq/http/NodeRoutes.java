package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Body;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.Gateway;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of the node itself. The health checks need no thread, no memory and no store. */
final class NodeRoutes {
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";

  private NodeRoutes() {}

  static List<ApiRoute> all(Gateway gateway, HttpApi.Options options) {
    byte[] openApi = readOpenApi();
    return List.of(
        new ApiRoute(GET, "/healthz").open(head -> ApiReply.ok(new Health("up"))),
        new ApiRoute(GET, "/readyz").open(head -> readiness(gateway.readiness())),
        new ApiRoute(GET, "/metrics")
            .alsoFor(token -> isSame(options.metricsToken(), token))
            .blocking(call -> metrics(call, options.metrics())),
        new ApiRoute(GET, "/openapi.json").open(head -> ApiReply.bytes(200, Body.JSON, openApi)));
  }

  static byte[] readOpenApi() {
    try (InputStream document = NodeRoutes.class.getResourceAsStream("openapi.json")) {
      return requireNonNull(document).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ApiReply readiness(Gateway.Readiness state) {
    return state.ready()
        ? ApiReply.ok(state)
        : ApiReply.json(503, state).header("Retry-After", "1");
  }

  private static ApiReply metrics(ApiCall call, Supplier<String> metrics) {
    if (!call.hasOwnToken() && !call.squirrel().identity().admin()) {
      throw new SquirrelException.Forbidden(
          "forbidden", "metrics need the admin token or squirrel.metrics-token");
    }
    return ApiReply.bytes(200, PROMETHEUS, metrics.get().getBytes(UTF_8));
  }

  private static boolean isSame(@Nullable String secret, String token) {
    return secret != null && MessageDigest.isEqual(token.getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  record Health(String status) {}
}
