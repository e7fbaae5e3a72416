package dev.squirrelmq.http;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.Gateway;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every route of the API, and the Vert.x Web router that picks one for a request. */
final class ApiRouter {
  private final List<ApiRoute> all;
  private final List<ApiRoute> signIn;
  private final ConsoleFiles console = new ConsoleFiles();

  ApiRouter(Gateway gateway, HttpApi.Options options) {
    signIn = new SignInRoutes(gateway, options.provider()).all();
    // The router tries the routes in this order, so the busiest come first.
    all =
        Stream.of(
                PublishRoutes.all(gateway.maxBodySize()),
                PullRoutes.all(),
                WebhookRoutes.all(gateway.maxBodySize()),
                MessageRoutes.all(),
                SubscriptionRoutes.all(),
                ExpressionRoutes.all(),
                SourceRoutes.all(),
                AccessRoutes.all(),
                PastRoutes.all(),
                NodeRoutes.all(gateway, options))
            .flatMap(List::stream)
            .toList();
  }

  List<ApiRoute> all() {
    return all;
  }

  /** A request handler that gives every request to {@code serve}, with the route that answers. */
  Handler<HttpServerRequest> router(Vertx vertx, BiConsumer<HttpServerRequest, ApiRoute> serve) {
    Function<ApiRoute, Handler<RoutingContext>> serving =
        route -> context -> serve.accept(context.request(), route);
    Router router = Router.router(vertx);
    List<ApiRoute> routes = Stream.concat(all.stream(), signIn.stream()).toList();
    for (ApiRoute route : routes) {
      Route matching = at(router, route.path).method(route.method);
      if (route.method.equals(HttpMethod.GET)) {
        matching.method(HttpMethod.HEAD);
      }
      matching.handler(serving.apply(route));
    }
    routes.stream()
        .collect(
            groupingBy(route -> route.path, mapping(route -> route.method.name(), joining(", "))))
        .forEach((path, methods) -> at(router, path).handler(serving.apply(onlyTakes(methods))));
    // The router fails a request whose path does not start with a slash.
    Handler<RoutingContext> otherPaths = serving.apply(fallback(console::serve));
    router.route().handler(otherPaths).failureHandler(otherPaths);

    return request -> {
      // The router refuses a request without a valid Host, which the node has no use for.
      request.headers().set(HttpHeaders.HOST, "node");
      router.handle(request);
    };
  }

  /**
   * Matches the path as it was sent, and captures nothing. The router's own path parameters would
   * resolve ".." and replace bytes that are not UTF-8, and so change a user's key or topic.
   */
  private static Route at(Router router, String path) {
    String pattern =
        path.replace(".", "\\.").replaceFirst("\\{\\w+}$", "[^/]+").replaceAll("\\{\\w+}", "[^/]*");
    return router.routeWithRegex(pattern + "/?").useNormalizedPath(false);
  }

  private static ApiRoute onlyTakes(String methods) {
    return fallback(
        head -> {
          String detail =
              "%s takes %s, not %s"
                  .formatted(Rules.quote(head.path()), methods, Rules.quote(head.method().name()));
          return Problems.reply(405, "method-not-allowed", detail).header("Allow", methods);
        });
  }

  private static ApiRoute fallback(Function<RequestHead, ApiReply> answer) {
    return new ApiRoute(HttpMethod.GET, "").open(answer);
  }
}
