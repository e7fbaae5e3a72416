package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.Body;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.Futures;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Trace;
import dev.squirrelmq.json.Replies;
import java.util.List;
import java.util.regex.Pattern;

/** Finding messages, and changing those that are not yet routed. */
final class MessageRoutes {
  private static final String REF = "ref";
  private static final String PUBLISHER = "publisher";
  private static final String TOPIC = "topic";
  private static final String STATE = "state";
  private static final String TENANT = "tenant";
  private static final String IDEMPOTENCY_KEY = "idempotencyKey";
  private static final String ORDER_KEY = "orderKey";
  private static final String FROM = "from";
  private static final String TO = "to";
  private static final String CONTAINS = "contains";
  private static final String DELIVERY = "delivery";
  private static final String ORDER = "order";

  /** Types that a browser could run, and any that is not plain ASCII. */
  private static final Pattern UNSAFE_TYPE =
      Pattern.compile("html|xml|script|[^ -~]", Pattern.CASE_INSENSITIVE);

  private MessageRoutes() {}

  static List<ApiRoute> all() {
    return List.of(
        new ApiRoute(GET, "/v1/messages")
            .query(
                TOPIC,
                STATE,
                TENANT,
                IDEMPOTENCY_KEY,
                ORDER_KEY,
                FROM,
                TO,
                CONTAINS,
                DELIVERY,
                ORDER)
            .paged()
            .blocking(MessageRoutes::list),
        new ApiRoute(POST, "/v1/erase")
            .bulk(
                call ->
                    ApiReply.ok(new Replies.Count(messages(call).erase(call.json(Erasure.class))))),
        new ApiRoute(GET, "/v1/messages/{id}")
            .variableAlsoAs(REF)
            .query(PUBLISHER)
            .blocking(call -> ApiReply.ok(messages(call).trace(ref(call)))),
        new ApiRoute(GET, "/v1/messages/{id}/body")
            .variableAlsoAs(REF)
            .query(PUBLISHER)
            .blocking(MessageRoutes::download),
        new ApiRoute(POST, "/v1/messages/{id}/cancel")
            .variableAlsoAs(REF)
            .query(PUBLISHER)
            .blockingWithoutBody(call -> ApiReply.ok(messages(call).cancel(ref(call)))),
        new ApiRoute(POST, "/v1/messages/{id}/reschedule")
            .variableAlsoAs(REF)
            .query(PUBLISHER)
            .blocking(
                call ->
                    ApiReply.ok(
                        messages(call).reschedule(ref(call), call.json(Messages.Due.class)))));
  }

  private static ApiReply list(ApiCall call) {
    QueryString query = call.query();
    MessageQuery wanted =
        new MessageQuery(
            query.text(TOPIC),
            query.constant(STATE, MessageState.class),
            query.text(TENANT),
            query.text(IDEMPOTENCY_KEY),
            query.text(ORDER_KEY),
            query.instant(FROM),
            query.instant(TO),
            query.text(CONTAINS),
            query.constant(DELIVERY, DeliveryState.class));
    if (query.says(ORDER, "due")) {
      return ListReply.reply(call, paging -> messages(call).listByDueTime(wanted, paging));
    }
    return ListReply.reply(call, paging -> messages(call).list(wanted, paging));
  }

  private static ApiReply download(ApiCall call) {
    Trace trace = messages(call).trace(ref(call));
    Futures.await(call.memory().cover(trace.size()));
    Body body = messages(call).body(trace.id());
    String type = body.contentType();
    return ApiReply.bytes(200, UNSAFE_TYPE.matcher(type).find() ? Body.BINARY : type, body.bytes())
        .header("Squirrel-Content-Type", WireText.encode(type))
        .header("Content-Disposition", "attachment; filename=\"" + trace.id() + "\"")
        .header("Content-Security-Policy", "default-src 'none'; sandbox");
  }

  private static MessageRef ref(ApiCall call) {
    return new MessageRef(call.subject(), call.query().text(PUBLISHER));
  }

  private static Messages messages(ApiCall call) {
    return call.squirrel().messages();
  }
}
