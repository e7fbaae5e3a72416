package dev.squirrelmq.http;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.Gateway;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Every route, the busiest first. */
final class Routes {
  private final List<Route> all = new ArrayList<>();
  private final Route console;

  Routes(Gateway gateway, HttpApi.Options options) {
    all.addAll(PublishRoutes.all(gateway.maxBodySize()));
    all.addAll(InletRoutes.all());
    all.addAll(MessageRoutes.all());
    all.addAll(SubscriptionRoutes.all());
    all.addAll(AccessRoutes.all());
    all.addAll(NodeRoutes.all(gateway, options, new OpenApi(all)));
    console = fallback(new ConsoleFiles()::serve);
  }

  static SquirrelException notFound(String path) {
    return new SquirrelException.NotFound(
        "no-route",
        "there is nothing at " + Rules.quote(path) + "; /openapi.json lists the routes");
  }

  Match find(Head head) {
    String given = head.path();
    String path = given.endsWith("/") ? given.substring(0, given.length() - 1) : given;
    HttpMethod method = head.method();
    for (Route route : all) {
      String variable = route.method.equals(method) ? route.match(path) : null;
      if (variable != null) {
        return new Match(route, variable);
      }
    }
    String allowed =
        all.stream()
            .filter(route -> route.match(path) != null)
            .map(route -> route.method.name())
            .collect(Collectors.joining(", "));
    if (!allowed.isEmpty()) {
      String detail =
          Rules.quote(path) + " takes " + allowed + ", not " + Rules.quote(method.name());
      Reply refusal = Problems.reply(405, "method-not-allowed", detail).header("Allow", allowed);
      return new Match(fallback(same -> refusal), "");
    }
    if (!method.equals(HttpMethod.GET)) {
      throw notFound(given);
    }
    return new Match(console, "");
  }

  private static Route fallback(Function<Head, Reply> answer) {
    return new Route(HttpMethod.GET, "", "", "").open(answer);
  }

  /** A route, and its variable's value as it was sent. */
  record Match(Route route, String variable) {}
}
