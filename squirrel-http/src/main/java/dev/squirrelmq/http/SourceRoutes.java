package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Setting up sources. The requests of a webhook's sender are in {@link WebhookRoutes}. */
final class SourceRoutes {
  private SourceRoutes() {}

  static List<ApiRoute> all() {
    List<ApiRoute> routes =
        new ArrayList<>(
            new ResourceRoutes<>(Source.Settings.class, Squirrel::sources)
                .at("/v1/sources", "name"));
    routes.add(new ApiRoute(POST, "/v1/sources/{name}/compare").blocking(SourceRoutes::compare));
    routes.add(new ApiRoute(POST, "/v1/sources/{name}/rotate").blocking(SourceRoutes::rotate));
    routes.add(
        new ApiRoute(POST, "/v1/sources/{name}/pause")
            .blockingWithoutBody(
                call -> ResourceRoutes.reply(200, of(call).pause(call.subject()))));
    routes.add(
        new ApiRoute(POST, "/v1/sources/{name}/resume")
            .blockingWithoutBody(
                call -> ResourceRoutes.reply(200, of(call).resume(call.subject()))));
    routes.add(
        new ApiRoute(POST, "/v1/sources/{name}/run")
            .blockingWithoutBody(call -> ApiReply.ok(of(call).run(call.subject()))));
    return routes;
  }

  private static ApiReply compare(ApiCall call) {
    Source.Settings settings = call.json(Source.Settings.class);
    return ApiReply.ok(new Replies.Comparison(of(call).changedSecrets(call.subject(), settings)));
  }

  private static ApiReply rotate(ApiCall call) {
    Duration grace = call.json(Requests.Rotate.class).grace();
    return ResourceRoutes.reply(200, of(call).rotate(call.subject(), grace));
  }

  private static Sources of(ApiCall call) {
    return call.squirrel().sources();
  }
}
