package dev.squirrelmq.spring.rabbit;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.ForwardingSquirrel;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.springframework.util.ClassUtils;

/**
 * Names the class of a published object in the header {@code __TypeId__}, as Spring AMQP's JSON
 * converter does. A consumer needs it to choose between {@code @RabbitHandler} methods.
 */
public final class TypeIds extends ForwardingSquirrel {
  private static final String HEADER = "__TypeId__";

  public TypeIds(Squirrel next) {
    super(next);
  }

  @Override
  public Published publish(String topic, Object payload, Consumer<Envelope.Builder> options) {
    return publish(typed(topic, payload, options));
  }

  @Override
  public CompletableFuture<Published> publishAsync(
      String topic, Object payload, Consumer<Envelope.Builder> options) {
    return Futures.of(() -> publishAsync(typed(topic, payload, options)));
  }

  private Envelope typed(String topic, Object payload, Consumer<Envelope.Builder> options) {
    Body body = payload instanceof Body given ? given : codec().encode(payload);
    Envelope.Builder builder = Envelope.builder(topic, body);
    options.accept(builder);
    Envelope plain = builder.build();
    if (!hasClassOfItsOwn(payload)
        || !body.contentType().contains("json")
        || plain.headers().containsKey(HEADER)) {
      return plain;
    }
    try {
      return builder.header(HEADER, ClassUtils.getUserClass(payload).getName()).build();
    } catch (SquirrelException.Invalid noRoom) {
      // The publisher's own headers fill the limit, and most consumers need no type.
      return plain;
    }
  }

  /** Without the header a consumer makes a list or a map, but it cannot make each kind of them. */
  private static boolean hasClassOfItsOwn(Object payload) {
    return !(payload instanceof Body
        || payload instanceof Iterable
        || payload instanceof Map
        || payload.getClass().isArray());
  }
}
