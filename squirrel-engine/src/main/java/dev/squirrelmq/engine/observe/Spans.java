package dev.squirrelmq.engine.observe;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Message;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reports publishes and attempts to a tracing system. No method blocks. */
public interface Spans {
  /** Reports nothing, and passes the publisher's trace context on unchanged. */
  Spans NONE =
      new Spans() {
        @Override
        public Span publish(String app, Envelope envelope) {
          return new Untraced(envelope.traceparent());
        }

        @Override
        public Span deliver(String app, String subscription, Message message, int attempt) {
          return new Untraced(message.traceparent());
        }
      };

  Span publish(String app, Envelope envelope);

  Span deliver(String app, String subscription, Message message, int attempt);

  /** One timed step. */
  interface Span {
    /** The W3C context that the next step continues. */
    @Nullable String traceparent();

    /** Ends it, with the message's id if there is one, and with the error if it failed. */
    void end(@Nullable String messageId, @Nullable String error);

    /** The message with this step as the parent of the next. */
    default Message continuing(Message message) {
      return Objects.equals(traceparent(), message.traceparent())
          ? message
          : new Message(
              message.id(),
              message.topic(),
              message.body(),
              message.publishedAt(),
              message.publishedBy(),
              message.tenant(),
              message.orderKey(),
              message.headers(),
              traceparent());
    }
  }

  /** A step that nobody records. */
  record Untraced(@Nullable String traceparent) implements Span {
    @Override
    public void end(@Nullable String messageId, @Nullable String error) {}
  }
}
