package dev.squirrelmq.client;

import dev.squirrelmq.Body;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;

record RemoteMessages(Endpoint endpoint) implements Messages {
  @Override
  public Trace trace(MessageRef message) {
    return traceFrom(Call.get("messages", id(message)), message);
  }

  @Override
  public Body body(MessageRef message) {
    Call call = Call.get("messages", id(message), "body");
    return endpoint.send(call.query("publisher", message.publisher())).body();
  }

  @Override
  public Page<Trace> list(MessageQuery query, Paging paging) {
    Call call =
        Call.get("messages")
            .query("topic", query.topic())
            .query("state", query.state())
            .query("tenant", query.tenant())
            .query("idempotencyKey", query.idempotencyKey())
            .query("orderKey", query.orderKey())
            .query("from", query.from())
            .query("to", query.to())
            .paging(paging);
    return endpoint.send(call).pageOf(Trace.class);
  }

  @Override
  public Trace cancel(MessageRef message) {
    return traceFrom(Call.post("messages", id(message), "cancel").repeatable(), message);
  }

  @Override
  public Trace reschedule(MessageRef message, Due due) {
    Call call = Call.post("messages", id(message), "reschedule").json(due).repeatable();
    return traceFrom(call, message);
  }

  private Trace traceFrom(Call call, MessageRef message) {
    return endpoint.send(call.query("publisher", message.publisher())).as(Trace.class);
  }

  /** An empty id, or one of dots, would turn into another route. */
  private static String id(MessageRef message) {
    if (message.id().matches("\\.*")) {
      throw new SquirrelException.NotFound(
          "not-found", "there is no message " + Rules.quote(message.id()));
    }
    return message.id();
  }
}
