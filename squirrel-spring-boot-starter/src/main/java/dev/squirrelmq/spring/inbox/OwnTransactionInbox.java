package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.spring.context.Work;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ReflectionUtils;

/**
 * Writes the mark inside the transaction that the method's own {@code @Transactional} begins. By
 * then the method's aspects have chosen the route, exactly as they would without an inbox.
 *
 * @param lazyRouter the data source, if it leaves the route open until the first statement
 */
record OwnTransactionInbox(Marking marking, Method method, @Nullable DataSource lazyRouter)
    implements Inbox {
  private static final ThreadLocal<@Nullable Call> WAITING = new ThreadLocal<>();

  /** The last advice of a proxy, so it runs inside the transaction. */
  private static final MethodInterceptor ADVICE =
      invocation -> {
        Call call = WAITING.get();
        if (call == null || !call.isOf(invocation.getMethod())) {
          return invocation.proceed();
        }
        WAITING.remove();
        try {
          return call.proceed(invocation);
        } finally {
          // An outer aspect may try the method again.
          WAITING.set(call);
        }
      };

  /** Adds the advice to the bean's transactional proxy; false if the bean has none to change. */
  static boolean advise(@Nullable Object bean) {
    if (!(bean instanceof Advised proxy)) {
      return false;
    }
    if (Arrays.stream(proxy.getAdvisors())
        .noneMatch(advisor -> advisor.getAdvice() instanceof TransactionInterceptor)) {
      return advise(AopProxyUtils.getSingletonTarget(bean));
    }
    if (!proxy.isFrozen() && proxy.indexOf(ADVICE) < 0) {
      proxy.addAdvice(ADVICE);
    }
    return proxy.indexOf(ADVICE) >= 0;
  }

  @Override
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    return once(subscription, messageId, work, result -> false);
  }

  @Override
  public boolean once(String subscription, String messageId, Work work, ResultCheck check)
      throws Exception {
    Call call = new Call(this, subscription, messageId, check);
    WAITING.set(call);
    try {
      work.run();
    } finally {
      WAITING.remove();
    }
    return call.first;
  }

  /** One message on its way through the method's proxy. */
  private static final class Call {
    private final OwnTransactionInbox inbox;
    private final String subscription;
    private final String messageId;
    private final ResultCheck check;
    private boolean first = true;
    private @Nullable Object result;

    Call(OwnTransactionInbox inbox, String subscription, String messageId, ResultCheck check) {
      this.inbox = inbox;
      this.subscription = subscription;
      this.messageId = messageId;
      this.check = check;
    }

    /** A proxy may present the method as that of an interface, with erased parameter types. */
    boolean isOf(Method invoked) {
      return invoked.getName().equals(inbox.method.getName())
          && invoked.getParameterCount() == inbox.method.getParameterCount();
    }

    @Nullable Object proceed(MethodInvocation invocation) throws Exception {
      TransactionStatus status = TransactionAspectSupport.currentTransactionStatus();
      result = zeroOf(invocation.getMethod().getReturnType());
      try {
        Work work = () -> run(invocation);
        first =
            inbox.lazyRouter == null
                ? inbox.marking.markAndRun(status, subscription, messageId, work)
                : inbox.marking.runAndMark(status, inbox.lazyRouter, subscription, messageId, work);
        if (first && check.isFailure(result)) {
          status.setRollbackOnly();
        }
      } catch (Exception | Error e) {
        // Spring would commit after a checked exception, and the mark with it.
        status.setRollbackOnly();
        throw e;
      }
      return result;
    }

    private void run(MethodInvocation invocation) throws Exception {
      try {
        result = invocation.proceed();
      } catch (Throwable failure) {
        ReflectionUtils.rethrowException(failure);
      }
    }

    private static @Nullable Object zeroOf(Class<?> type) {
      return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    }
  }
}
