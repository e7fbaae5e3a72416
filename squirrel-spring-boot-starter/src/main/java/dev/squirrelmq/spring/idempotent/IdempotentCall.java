package dev.squirrelmq.spring.idempotent;

import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.inbox.Inbox;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** One call of an idempotent method. */
final class IdempotentCall {
  private final MethodInvocation invocation;
  private final IncomingMessage incoming;
  private final Idempotent annotation;
  private @Nullable Object result;

  IdempotentCall(MethodInvocation invocation, IncomingMessage incoming, Idempotent annotation) {
    this.invocation = invocation;
    this.incoming = incoming;
    this.annotation = annotation;
  }

  /** The method's result, or null for a repeat. */
  @Nullable Object once(Inbox inbox, String messageId) throws Exception {
    incoming.begin();
    try {
      if (!inbox.once(incoming.consumer(), messageId, this::proceed, this::isFailure)) {
        incoming.answerRepeat(annotation);
      }
    } catch (ReportedFailure rolledBack) {
      // The method's own result reports the failure to the sender.
    }
    return result;
  }

  private void proceed() throws Exception {
    try {
      result = invocation.proceed();
    } catch (Throwable failure) {
      ReflectionUtils.rethrowException(failure);
    }
    if (isFailure(result)) {
      throw new ReportedFailure();
    }
  }

  private boolean isFailure(@Nullable Object returned) throws Exception {
    return incoming.hasFailed(returned, annotation);
  }

  /** Keeps the inbox from marking a message whose method failed without throwing. */
  private static final class ReportedFailure extends Exception {
    private static final long serialVersionUID = 1L;
  }
}
