package dev.squirrelmq.spring.context;

import dev.squirrelmq.Message;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a message tells of where it comes from, however it arrived. */
public record Origin(
    String subscription,
    String messageId,
    String topic,
    @Nullable String tenant,
    Map<String, String> headers,
    @Nullable String traceparent) {

  public static Origin of(String subscription, Message message) {
    return new Origin(
        subscription,
        message.id(),
        message.topic(),
        message.tenant(),
        message.headers(),
        message.traceparent());
  }

  /** The same under another name in meters and spans. */
  public Origin handledBy(String handler) {
    return new Origin(handler, messageId, topic, tenant, headers, traceparent);
  }

  /** A header, by its name in any letter case. Tracers ask for the trace context as one. */
  @Nullable String header(String name) {
    if (name.equalsIgnoreCase(Propagation.TRACEPARENT)) {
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
