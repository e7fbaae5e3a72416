package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import dev.squirrelmq.engine.spi.connector.WireForm;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message with its body, and with the form that it came in if that was a broker's. */
public record WholeMessage(StoredMessage head, Body body, @Nullable WireForm wireForm) {
  /** With another body, and without the broker's form, which describes the stored one. */
  public WholeMessage transformed(Body result) {
    return new WholeMessage(head.withBody(result.contentType(), result.size()), result, null);
  }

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
