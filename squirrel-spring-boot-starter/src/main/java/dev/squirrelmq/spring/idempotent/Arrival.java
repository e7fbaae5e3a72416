package dev.squirrelmq.spring.idempotent;

import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.context.Work;
import java.io.IOException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** A message that the current thread is handling, by a way other than a Squirrel listener. */
public interface Arrival {
  /** Whose marks count. Consumers that each get a copy of a message must differ in it. */
  String consumer();

  /** Null if the sender gave none. */
  @Nullable String messageId();

  /** Does the work in the publisher's context, unless the thread is in it already. */
  default void inContext(Work work) throws Exception {
    work.run();
  }

  /** Whether a method that returned this has reported a failure all the same. */
  boolean hasFailed(@Nullable Object result, Idempotent annotation) throws IOException;

  /** Answers a repeat in the method's stead. */
  void answerRepeat(Idempotent annotation) throws IOException;

  /** One way by which messages arrive. */
  interface Way {
    /** Null if this thread handles nothing that came this way. */
    @Nullable Arrival current(Method handler);
  }
}
