package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.Body;
import dev.squirrelmq.Futures;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Trace;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** Finding messages, and changing those that are not yet routed. */
final class MessageRoutes {
  private static final String REF = "ref";
  private static final Parameter PUBLISHER =
      new Parameter("publisher", String.class, "With an id `key:…`: whose idempotency key it is.");
  private static final Parameter TOPIC = new Parameter("topic", String.class, "A pattern.");
  private static final Parameter STATE = new Parameter("state", MessageState.class, "Only these.");
  private static final Parameter TENANT = exactly("tenant");
  private static final Parameter IDEMPOTENCY_KEY = exactly("idempotencyKey");
  private static final Parameter ORDER_KEY = exactly("orderKey");
  private static final Parameter FROM =
      new Parameter("from", Instant.class, "Published at or after.");
  private static final Parameter TO = new Parameter("to", Instant.class, "Published before.");

  /** Types that a browser could run, and any that is not plain ASCII. */
  private static final Pattern UNSAFE_TYPE =
      Pattern.compile("html|xml|script|[^ -~]", Pattern.CASE_INSENSITIVE);

  private MessageRoutes() {}

  static List<Route> all() {
    return List.of(
        new Route(GET, "/v1/messages", "listMessages", "List messages, newest first")
            .query(TOPIC, STATE, TENANT, IDEMPOTENCY_KEY, ORDER_KEY, FROM, TO)
            .lists(Trace.class)
            .blocking(MessageRoutes::list),
        new Route(GET, "/v1/messages/{id}", "getTrace", "A message's trace")
            .variableAlsoAs(REF)
            .query(PUBLISHER)
            .answers(200, Trace.class)
            .blocking(call -> Reply.ok(messages(call).trace(ref(call)))),
        new Route(GET, "/v1/messages/{id}/body", "getBody", "A message's bytes, as a download")
            .variableAlsoAs(REF)
            .query(PUBLISHER)
            .answers(200, "*/*", Route.Schema.BYTES)
            .blocking(MessageRoutes::download),
        new Route(
                POST, "/v1/messages/{id}/cancel", "cancel", "Make sure that it is never delivered")
            .variableAlsoAs(REF)
            .query(PUBLISHER)
            .answers(200, Trace.class)
            .blocking(call -> Reply.ok(messages(call).cancel(ref(call)))),
        new Route(POST, "/v1/messages/{id}/reschedule", "reschedule", "Move a scheduled message")
            .variableAlsoAs(REF)
            .query(PUBLISHER)
            .takes(Messages.Due.class)
            .answers(200, Trace.class)
            .blocking(
                call ->
                    Reply.ok(messages(call).reschedule(ref(call), call.json(Messages.Due.class)))));
  }

  private static Reply list(Call call) {
    Query query = call.query();
    MessageQuery wanted =
        new MessageQuery(
            query.text(TOPIC),
            query.constant(STATE, MessageState.class),
            query.text(TENANT),
            query.text(IDEMPOTENCY_KEY),
            query.text(ORDER_KEY),
            query.instant(FROM),
            query.instant(TO));
    return Listing.reply(call, paging -> messages(call).list(wanted, paging));
  }

  private static Reply download(Call call) {
    Trace trace = messages(call).trace(ref(call));
    Futures.await(call.allowance().cover(trace.size()));
    Body body = messages(call).body(trace.id());
    String type = body.contentType();
    return Reply.bytes(200, UNSAFE_TYPE.matcher(type).find() ? Body.BINARY : type, body.bytes())
        .header("Squirrel-Content-Type", WireText.encode(type))
        .header("Content-Disposition", "attachment; filename=\"" + trace.id() + "\"")
        .header("Content-Security-Policy", "default-src 'none'; sandbox");
  }

  private static MessageRef ref(Call call) {
    return new MessageRef(call.subject(), call.query().text(PUBLISHER));
  }

  private static Messages messages(Call call) {
    return call.squirrel().messages();
  }

  private static Parameter exactly(String name) {
    return new Parameter(name, String.class, "Must be equal.");
  }
}
