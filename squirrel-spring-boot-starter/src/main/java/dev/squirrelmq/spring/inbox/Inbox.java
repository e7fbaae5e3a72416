package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.spring.context.Work;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Remembers which messages have been handled. */
public interface Inbox {
  /** Remembers nothing. */
  Inbox NONE =
      (subscription, messageId, work) -> {
        work.run();
        return true;
      };

  /**
   * Does the work and marks the message, unless it has a mark. Returns false if the work was
   * skipped.
   */
  boolean once(String subscription, String messageId, Work work) throws Exception;

  /**
   * The same for work that throws if the method's result says that it has failed. A method that
   * commits its own transaction has to be judged before that commit.
   */
  default boolean once(String subscription, String messageId, Work work, ResultCheck check)
      throws Exception {
    return once(subscription, messageId, work);
  }

  /**
   * The inbox for work that calls this method, which follows the method's {@code @Transactional}.
   *
   * @param bean the bean as others see it, which may be a proxy
   * @throws dev.squirrelmq.spring.setup.SetupException if no mark can commit with its writes
   */
  default Inbox forMethod(Object bean, Method method) {
    return this;
  }

  /** Detects a failure that a method reports by its result. */
  interface ResultCheck {
    boolean isFailure(@Nullable Object result) throws Exception;
  }
}
