package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.spring.context.Work;
import java.lang.reflect.UndeclaredThrowableException;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** Writes the mark and does the work in one Spring transaction, which any exception rolls back. */
record TransactionalInbox(Marking marking, TransactionTemplate template) implements Inbox {
  @Override
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    return execute(template, status -> marking.markAndRun(status, subscription, messageId, work));
  }

  /** As the template's own {@code execute}, but lets checked exceptions through. */
  static boolean execute(TransactionTemplate template, Body body) throws Exception {
    try {
      return Boolean.TRUE.equals(
          template.execute(
              status -> {
                try {
                  return body.run(status);
                } catch (RuntimeException e) {
                  throw e;
                } catch (Exception e) {
                  throw new UndeclaredThrowableException(e);
                }
              }));
    } catch (UndeclaredThrowableException wrapper) {
      throw wrapper.getCause() instanceof Exception thrown ? thrown : wrapper;
    }
  }

  interface Body {
    boolean run(TransactionStatus status) throws Exception;
  }
}
