package dev.squirrelmq.engine.rules;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.Inbound;
import dev.squirrelmq.engine.spi.connector.WireForm;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message that is not stored yet, from a publish call or from a source. */
public record Draft(Envelope envelope, Map<String, String> headers, @Nullable WireForm wireForm) {
  public static Draft of(Envelope envelope) {
    return new Draft(envelope, envelope.headers(), null);
  }

  public static Draft of(Inbound message) {
    int size = message.form().bytes().length;
    if (size > WireForm.MOST_BYTES) {
      throw SquirrelException.Invalid.tooLarge(
          "its properties and headers take %d bytes; at most %d are allowed"
              .formatted(size, WireForm.MOST_BYTES));
    }
    return new Draft(message.envelope(), InboundHeaders.fit(message.headers()), message.form());
  }

  public Draft withTraceparent(@Nullable String traceparent) {
    return Objects.equals(traceparent, envelope.traceparent())
        ? this
        : new Draft(envelope.toBuilder().traceparent(traceparent).build(), headers, wireForm);
  }

  public int weight() {
    return StoredMessage.weight(envelope.body().size() + WireForm.size(wireForm), headers);
  }
}
