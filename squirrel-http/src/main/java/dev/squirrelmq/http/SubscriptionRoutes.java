package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Page;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Subscriptions, and what operators do to them. */
final class SubscriptionRoutes {
  private static final String ONE = "/v1/subscriptions/{name}/";
  private static final String STATE = "state";
  private static final String TOPIC = "topic";
  private static final String TENANT = "tenant";
  private static final String WITH_HEADERS = "withHeaders";
  private static final String BY = "by";

  private SubscriptionRoutes() {}

  static List<ApiRoute> all() {
    return Stream.of(
            new ResourceRoutes<>(SubscriptionSettings.class, Squirrel::subscriptions)
                .at("/v1/subscriptions", "name"),
            changes(),
            selections(),
            views())
        .flatMap(List::stream)
        .toList();
  }

  private static List<ApiRoute> changes() {
    return List.of(
        new ApiRoute(POST, ONE + "declare")
            .blocking(
                call ->
                    ResourceRoutes.reply(
                        of(call).declare(call.subject(), call.json(SubscriptionSettings.class)))),
        new ApiRoute(POST, ONE + "pause")
            .blockingWithoutBody(call -> ResourceRoutes.reply(200, of(call).pause(call.subject()))),
        new ApiRoute(POST, ONE + "resume")
            .blockingWithoutBody(
                call -> ResourceRoutes.reply(200, of(call).resume(call.subject()))),
        new ApiRoute(POST, ONE + "compare")
            .blocking(
                call ->
                    ApiReply.ok(
                        new Replies.Comparison(
                            of(call)
                                .changedSecrets(
                                    call.subject(), call.json(SubscriptionSettings.class))))),
        new ApiRoute(POST, ONE + "rotate-secret")
            .blocking(
                call ->
                    ResourceRoutes.reply(
                        200,
                        of(call)
                            .rotateSecret(
                                call.subject(), call.json(Requests.Rotate.class).grace()))),
        new ApiRoute(POST, ONE + "test")
            .blocking(
                call -> ApiReply.ok(of(call).test(call.subject(), call.json(Envelope.class)))));
  }

  private static List<ApiRoute> selections() {
    return List.of(
        counting(
            "redrive",
            Selection.class,
            (call, selection) -> of(call).redrive(call.subject(), selection)),
        counting(
            "retry-now",
            Selection.class,
            (call, selection) -> of(call).retryNow(call.subject(), selection)),
        counting(
            "discard",
            Requests.Discard.class,
            (call, given) -> of(call).discard(call.subject(), given.state(), given.selection())),
        counting(
            "replay",
            Requests.Replay.class,
            (call, given) -> of(call).replay(call.subject(), given.selection(), given.again())));
  }

  private static List<ApiRoute> views() {
    return List.of(
        new ApiRoute(GET, ONE + "deliveries")
            .query(STATE)
            .paged()
            .blocking(SubscriptionRoutes::deliveries),
        new ApiRoute(GET, ONE + "dead-groups").query(BY).bulk(SubscriptionRoutes::deadGroups),
        new ApiRoute(GET, "/v1/routes")
            .query(TOPIC, TENANT, WITH_HEADERS)
            .blocking(SubscriptionRoutes::matching));
  }

  private static <T> ApiRoute counting(
      String action, Class<T> body, BiFunction<ApiCall, T, Long> act) {
    return new ApiRoute(POST, ONE + action)
        .bulk(call -> ApiReply.ok(new Replies.Count(act.apply(call, call.json(body)))));
  }

  private static ApiReply deliveries(ApiCall call) {
    DeliveryState state = call.query().constant(STATE, DeliveryState.class);
    return ListReply.reply(call, paging -> of(call).deliveries(call.subject(), state, paging));
  }

  private static ApiReply deadGroups(ApiCall call) {
    List<DeadGroup> groups =
        call.query().says(BY, "response")
            ? of(call).deadGroupsByResponse(call.subject())
            : of(call).deadGroups(call.subject());
    return ApiReply.ok(new Page<>(groups, null));
  }

  private static ApiReply matching(ApiCall call) {
    String topic = call.query().text(TOPIC);
    if (topic == null) {
      throw new SquirrelException.Invalid("the query parameter topic is required");
    }
    String tenant = call.query().text(TENANT);
    return ApiReply.ok(
        new Replies.Routes(
            call.query().says(WITH_HEADERS, "any")
                ? of(call).matchingWithAnyHeaders(topic, tenant)
                : of(call).matching(topic, tenant)));
  }

  private static Subscriptions of(ApiCall call) {
    return call.squirrel().subscriptions();
  }
}
