package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.App;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Key;
import dev.squirrelmq.Overview;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Apps, keys, and what a token stands for. */
final class AccessRoutes {
  private AccessRoutes() {}

  static List<Route> all() {
    List<Route> routes = new ArrayList<>();
    routes.addAll(
        new ResourceRoutes<>(App.Settings.class, App.class, Squirrel::apps).at("/v1/apps", "app"));
    routes.addAll(
        new ResourceRoutes<>(Key.Settings.class, Key.class, Squirrel::keys).at("/v1/keys", "name"));
    routes.add(
        new Route(POST, "/v1/keys/{name}/rotate", "rotateKey", "Make a new token")
            .takes(Requests.Rotate.class)
            .answers(200, Key.class)
            .blocking(AccessRoutes::rotate));
    routes.add(
        new Route(
                POST,
                "/v1/keys/{name}/amqp-credentials",
                "makeAmqpCredentials",
                "Make a broker user")
            .answers(200, Replies.AmqpCredentials.class)
            .blocking(AccessRoutes::amqpCredentials));
    routes.add(
        new Route(GET, "/v1/me", "getIdentity", "Who the caller is")
            .answers(200, Identity.class)
            .blocking(call -> Reply.ok(call.squirrel().identity())));
    routes.add(
        new Route(GET, "/v1/overview", "getOverview", "Totals over what the caller may see")
            .answers(200, Overview.class)
            .blocking(call -> Reply.ok(call.squirrel().overview())));
    return routes;
  }

  private static Reply rotate(Call call) {
    Duration grace = call.json(Requests.Rotate.class).grace();
    return ResourceRoutes.reply(200, call.squirrel().keys().rotate(call.subject(), grace));
  }

  private static Reply amqpCredentials(Call call) {
    return Reply.ok(
        new Replies.AmqpCredentials(call.squirrel().keys().amqpCredentials(call.subject())));
  }
}
