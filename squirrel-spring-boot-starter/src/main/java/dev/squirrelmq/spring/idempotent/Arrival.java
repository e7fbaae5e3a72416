package dev.squirrelmq.spring.idempotent;

import dev.squirrelmq.spring.Idempotent;
import java.io.IOException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** A message that the current thread is handling, by a way other than a Squirrel listener. */
public interface Arrival {
  /** Whose marks count. Consumers that each get a copy of a message must differ in it. */
  String consumer();

  /** Null if the sender gave none. */
  @Nullable String messageId();

  /** Called before the inbox is asked, and only for an idempotent method. */
  default void begin() {}

  /** Whether a method that returned this has reported a failure all the same. */
  boolean hasFailed(@Nullable Object result, Idempotent annotation) throws IOException;

  /** Answers a repeat in the method's stead. */
  void answerRepeat(Idempotent annotation) throws IOException;

  /** One way by which messages arrive. */
  interface Way {
    /** Stops the start if the method receives messages this way, and is not set up for it. */
    default void check(Method handler) {}

    /** Null if this thread handles nothing that came this way. */
    @Nullable Arrival current(Method handler);
  }
}
