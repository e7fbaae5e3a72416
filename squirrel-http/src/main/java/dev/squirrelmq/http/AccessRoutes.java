package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.App;
import dev.squirrelmq.Key;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Apps, keys, and what a token stands for. */
final class AccessRoutes {
  private AccessRoutes() {}

  static List<ApiRoute> all() {
    List<ApiRoute> routes = new ArrayList<>();
    routes.addAll(new ResourceRoutes<>(App.Settings.class, Squirrel::apps).at("/v1/apps", "app"));
    routes.addAll(new ResourceRoutes<>(Key.Settings.class, Squirrel::keys).at("/v1/keys", "name"));
    routes.add(new ApiRoute(POST, "/v1/keys/{name}/rotate").blocking(AccessRoutes::rotate));
    routes.add(
        new ApiRoute(POST, "/v1/keys/{name}/amqp-credentials")
            .blockingWithoutBody(AccessRoutes::amqpCredentials));
    routes.add(
        new ApiRoute(GET, "/v1/me").blocking(call -> ApiReply.ok(call.squirrel().identity())));
    routes.add(
        new ApiRoute(GET, "/v1/overview")
            .blocking(call -> ApiReply.ok(call.squirrel().overview())));
    return routes;
  }

  private static ApiReply rotate(ApiCall call) {
    Duration grace = call.json(Requests.Rotate.class).grace();
    return ResourceRoutes.reply(200, call.squirrel().keys().rotate(call.subject(), grace));
  }

  private static ApiReply amqpCredentials(ApiCall call) {
    return ApiReply.ok(
        new Replies.AmqpCredentials(call.squirrel().keys().amqpCredentials(call.subject())));
  }
}
