package dev.squirrelmq.spring.context;

import dev.squirrelmq.Message;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The context that a message carries from its publisher, whether by pull, push or AMQP. */
public record MessageContext(
    String subscription,
    String messageId,
    String topic,
    @Nullable String tenant,
    Map<String, String> headers,
    @Nullable String traceparent) {

  public static MessageContext of(String subscription, Message message) {
    return new MessageContext(
        subscription,
        message.id(),
        message.topic(),
        message.tenant(),
        message.headers(),
        message.traceparent());
  }

  /** A copy with another handler name for meters and spans. */
  public MessageContext handledBy(String handler) {
    return new MessageContext(handler, messageId, topic, tenant, headers, traceparent);
  }

  /** A header, by its name in any letter case. Tracers also read the trace context this way. */
  @Nullable String header(String name) {
    if (name.equalsIgnoreCase(ContextPropagation.TRACEPARENT)) {
      return traceparent;
    }
    for (Map.Entry<String, String> header : headers.entrySet()) {
      if (header.getKey().equalsIgnoreCase(name)) {
        return header.getValue();
      }
    }
    return null;
  }
}
