package dev.squirrelmq.spring.transaction;

import dev.squirrelmq.spring.context.Work;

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
}
