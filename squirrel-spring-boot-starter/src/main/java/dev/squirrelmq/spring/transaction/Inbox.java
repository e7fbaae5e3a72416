package dev.squirrelmq.spring.transaction;

import dev.squirrelmq.spring.context.Work;
import java.lang.reflect.Method;

/** Remembers which messages have been handled. */
public interface Inbox {
  /** Remembers nothing. */
  Inbox NONE =
      (subscription, messageId, work) -> {
        work.run();
        return true;
      };

  /** Does the work and marks the message, unless it has a mark. False means that it had. */
  boolean once(String subscription, String messageId, Work work) throws Exception;

  /**
   * This inbox, with the isolation and timeout that the method's {@code @Transactional} asks for.
   */
  default Inbox forMethod(Method method, Class<?> beanType) {
    return this;
  }
}
