package dev.squirrelmq.spring.transaction;

import java.lang.StackWalker.StackFrame;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The kind of transactional code that a call comes from. The stack is the only place that shows a
 * Reactor pipeline, and that tells a transaction's callbacks from its body.
 */
enum CallSite {
  /** No transactional code is on the stack. */
  NONE,
  ANNOTATED_METHOD,
  TEMPLATE,
  BEFORE_COMMIT,
  AFTER_COMMIT,
  AFTER_COMPLETION,
  DYNAMIC_DATASOURCE,
  REACTOR;

  private static final String SPRING = "org.springframework.transaction.";
  private static final StackWalker STACK = StackWalker.getInstance();

  /** It costs some microseconds for each frame, so the usual transaction is found without it. */
  static CallSite innermost() {
    return STACK.walk(
        frames -> frames.map(CallSite::of).filter(Objects::nonNull).findFirst().orElse(NONE));
  }

  /**
   * How many annotated methods and templates are running. Each has begun or joined a transaction.
   */
  static long depth() {
    return STACK.walk(frames -> frames.filter(CallSite::isBoundary).count());
  }

  private static boolean isBoundary(StackFrame frame) {
    return (of(frame) == TEMPLATE && frame.getMethodName().equals("execute"))
        || (of(frame) == ANNOTATED_METHOD
            && frame.getMethodName().equals("invokeWithinTransaction"));
  }

  boolean isOnStack() {
    return STACK.walk(frames -> frames.anyMatch(frame -> of(frame) == this));
  }

  private static @Nullable CallSite of(StackFrame frame) {
    String type = frame.getClassName();
    return switch (type) {
      case SPRING + "interceptor.TransactionAspectSupport" -> ANNOTATED_METHOD;
      case SPRING + "support.TransactionTemplate" -> TEMPLATE;
      case SPRING + "support.TransactionSynchronizationUtils" ->
          switch (frame.getMethodName()) {
            case "triggerBeforeCommit" -> BEFORE_COMMIT;
            case "invokeAfterCommit" -> AFTER_COMMIT;
            case "invokeAfterCompletion" -> AFTER_COMPLETION;
            default -> null;
          };
      case "com.baomidou.dynamic.datasource.aop.DynamicLocalTransactionInterceptor" ->
          DYNAMIC_DATASOURCE;
      default ->
          type.startsWith("reactor.core.")
                  || type.startsWith(SPRING + "interceptor.TransactionAspectSupport$Reactive")
              ? REACTOR
              : null;
    };
  }
}
