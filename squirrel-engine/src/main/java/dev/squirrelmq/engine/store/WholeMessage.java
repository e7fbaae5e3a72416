package dev.squirrelmq.engine.store;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import java.time.Instant;
import java.util.Map;

/** A message with its body. */
public record WholeMessage(StoredMessage head, Body body) {
  public Message withHeaders(Map<String, String> headers) {
    return new Message(
        Long.toString(head.id()),
        head.topic(),
        body,
        Instant.ofEpochMilli(head.publishedAt()),
        head.publisher(),
        head.tenant(),
        head.orderKey(),
        headers,
        head.traceparent());
  }
}
