package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.Body;
import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Page;
import dev.squirrelmq.Published;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Source;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Subscriptions, what operators do to them, and the sources that feed an app. */
final class SubscriptionRoutes {
  private static final String ONE = "/v1/subscriptions/{name}/";
  private static final Parameter STATE = new Parameter("state", DeliveryState.class, "Only these.");
  private static final Parameter TOPIC = new Parameter("topic", String.class, "Required.");
  private static final Parameter TENANT = new Parameter("tenant", String.class, "If it has one.");

  private SubscriptionRoutes() {}

  static List<Route> all() {
    return Stream.of(
            new ResourceRoutes<>(
                    SubscriptionSettings.class, Subscription.class, Squirrel::subscriptions)
                .at("/v1/subscriptions", "name"),
            changes(),
            selections(),
            views(),
            new ResourceRoutes<>(Source.Settings.class, Source.class, Squirrel::sources)
                .at("/v1/sources", "name"))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Route> changes() {
    return List.of(
        new Route(
                POST, ONE + "declare", "declare", "Set up from code, keeping what others have set")
            .takes(SubscriptionSettings.class)
            .answers(200, Subscription.class)
            .answers(201, Subscription.class)
            .blocking(
                call ->
                    ResourceRoutes.reply(
                        of(call).declare(call.subject(), call.json(SubscriptionSettings.class)))),
        new Route(POST, ONE + "pause", "pause", "Stop deliveries, and go on collecting")
            .answers(200, Subscription.class)
            .blocking(call -> ResourceRoutes.reply(200, of(call).pause(call.subject()))),
        new Route(POST, ONE + "resume", "resume", "Deliver again")
            .answers(200, Subscription.class)
            .blocking(call -> ResourceRoutes.reply(200, of(call).resume(call.subject()))),
        new Route(POST, ONE + "rotate-secret", "rotateSecret", "Make a new signing secret")
            .takes(Requests.Rotate.class)
            .answers(200, Subscription.class)
            .blocking(
                call ->
                    ResourceRoutes.reply(
                        200,
                        of(call)
                            .rotateSecret(
                                call.subject(), call.json(Requests.Rotate.class).grace()))),
        new Route(POST, ONE + "test", "sendTest", "Publish to this subscription alone")
            .takes(Envelope.class)
            .answers(200, Published.class)
            .blocking(call -> Reply.ok(of(call).test(call.subject(), call.json(Envelope.class)))));
  }

  private static List<Route> selections() {
    return List.of(
        counting(
            "redrive",
            "redrive",
            "Give dead deliveries fresh attempts",
            Selection.class,
            (call, selection) -> of(call).redrive(call.subject(), selection)),
        counting(
            "retry-now",
            "retryNow",
            "Send now what waits for a retry",
            Selection.class,
            (call, selection) -> of(call).retryNow(call.subject(), selection)),
        counting(
            "discard",
            "discard",
            "Give up dead or pending deliveries",
            Requests.Discard.class,
            (call, given) -> of(call).discard(call.subject(), given.state(), given.selection())),
        counting(
            "replay",
            "replay",
            "Deliver kept messages that match now",
            Requests.Replay.class,
            (call, given) -> of(call).replay(call.subject(), given.selection(), given.again())));
  }

  private static List<Route> views() {
    return List.of(
        new Route(GET, ONE + "deliveries", "listDeliveries", "List deliveries, oldest first")
            .query(STATE)
            .lists(DeliverySummary.class)
            .blocking(SubscriptionRoutes::deliveries),
        new Route(GET, ONE + "dead-groups", "listDeadGroups", "Count dead letters by their error")
            .answers(200, Body.JSON, schemas -> schemas.pageOf(DeadGroup.class))
            .bulk(call -> Reply.ok(new Page<>(of(call).deadGroups(call.subject()), null))),
        new Route(GET, "/v1/routes", "getRoutes", "Who would get a message now")
            .query(TOPIC, TENANT)
            .answers(200, Replies.Routes.class)
            .blocking(SubscriptionRoutes::matching));
  }

  private static <T> Route counting(
      String action, String id, String summary, Class<T> body, BiFunction<Call, T, Long> act) {
    return new Route(POST, ONE + action, id, summary)
        .takes(body)
        .answers(200, Replies.Count.class)
        .bulk(call -> Reply.ok(new Replies.Count(act.apply(call, call.json(body)))));
  }

  private static Reply deliveries(Call call) {
    DeliveryState state = call.query().constant(STATE, DeliveryState.class);
    return Listing.reply(call, paging -> of(call).deliveries(call.subject(), state, paging));
  }

  private static Reply matching(Call call) {
    String topic = call.query().text(TOPIC);
    if (topic == null) {
      throw new SquirrelException.Invalid("the query parameter topic is required");
    }
    return Reply.ok(new Replies.Routes(of(call).matching(topic, call.query().text(TENANT))));
  }

  private static Subscriptions of(Call call) {
    return call.squirrel().subscriptions();
  }
}
