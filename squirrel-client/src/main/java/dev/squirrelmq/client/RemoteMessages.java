package dev.squirrelmq.client;

import dev.squirrelmq.Body;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Trace;
import dev.squirrelmq.json.Replies;

record RemoteMessages(ApiTransport endpoint) implements Messages {
  @Override
  public Trace trace(MessageRef message) {
    return endpoint.send(call("GET", message)).as(Trace.class);
  }

  @Override
  public Body body(MessageRef message) {
    return endpoint.send(call("GET", message, "body")).body();
  }

  @Override
  public Page<Trace> list(MessageQuery query, Paging paging) {
    return list(ApiRequest.get("messages"), query, paging);
  }

  @Override
  public Page<Trace> listByDueTime(MessageQuery query, Paging paging) {
    return list(ApiRequest.get("messages").query("order", "due"), query, paging);
  }

  private Page<Trace> list(ApiRequest messages, MessageQuery query, Paging paging) {
    ApiRequest call =
        messages
            .query("topic", query.topic())
            .query("state", query.state())
            .query("tenant", query.tenant())
            .query("idempotencyKey", query.idempotencyKey())
            .query("orderKey", query.orderKey())
            .query("from", query.from())
            .query("to", query.to())
            .query("contains", query.contains())
            .query("delivery", query.delivery())
            .paging(paging);
    return endpoint.send(call).pageOf(Trace.class);
  }

  @Override
  public Trace cancel(MessageRef message) {
    return endpoint.send(call("POST", message, "cancel")).as(Trace.class);
  }

  @Override
  public Trace reschedule(MessageRef message, Due due) {
    return endpoint.send(call("POST", message, "reschedule").json(due)).as(Trace.class);
  }

  @Override
  public long erase(Erasure erasure) {
    ApiRequest call =
        ApiRequest.post("erase").json(erasure).taking(RemoteSubscriptions.LONGEST_SELECTION);
    return endpoint.send(call).as(Replies.Count.class).count();
  }

  private static ApiRequest call(String method, MessageRef message, String... action) {
    return ApiRequest.about(method, "messages", "ref", message.id(), action)
        .query("publisher", message.publisher())
        .repeatable();
  }
}
