package dev.squirrelmq.spring.idempotent;

import dev.squirrelmq.spring.Idempotent;
import java.io.IOException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * A message that the current thread is handling, and that came by a push or a
 * {@code @RabbitListener}.
 */
public interface IncomingMessage {
  /**
   * The name under which the inbox marks the message. Consumers that each get a copy of a message
   * must have different names.
   */
  String consumer();

  /** Null if the sender gave none. */
  @Nullable String messageId();

  /** Called before the inbox is asked, and only for an idempotent method. */
  default void begin() {}

  /** Whether the method's result reports a failure, although the method did not throw. */
  boolean hasFailed(@Nullable Object result, Idempotent annotation) throws IOException;

  /** Answers a repeat without calling the method. */
  void answerRepeat(Idempotent annotation) throws IOException;

  /** A transport by which messages arrive, such as HTTP pushes. */
  interface Transport {
    /** Stops the start if the method receives messages this way, and is not set up for it. */
    default void check(Method handler) {}

    /** Null if this thread handles nothing that came this way. */
    @Nullable IncomingMessage current(Method handler);
  }
}
