package dev.squirrelmq.spring.idempotent;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.inbox.Inbox;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/** Finds the message behind a call of an idempotent method. */
final class IdempotentInterceptor implements MethodInterceptor {
  private static final Logger log = LoggerFactory.getLogger(Idempotent.class);

  /** A nested call would find its caller's mark, and be skipped. */
  private static final ThreadLocal<Boolean> INSIDE = ThreadLocal.withInitial(() -> false);

  private final Supplier<Inbox> inbox;
  private final Supplier<List<IncomingMessage.Transport>> transports;
  private final Set<Method> warned = ConcurrentHashMap.newKeySet();

  IdempotentInterceptor(
      Supplier<Inbox> inbox, Supplier<List<IncomingMessage.Transport>> transports) {
    this.inbox = inbox;
    this.transports = transports;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    if (INSIDE.get()) {
      return invocation.proceed();
    }
    Method method =
        ClassUtils.getMostSpecificMethod(
            invocation.getMethod(), requireNonNull(invocation.getThis()).getClass());
    IncomingMessage incoming = arrival(method);
    String messageId = incoming.messageId();
    if (messageId == null) {
      if (warned.add(method)) {
        log.warn("{} gets messages without an id, whose repeats it cannot skip", method);
      }
      return invocation.proceed();
    }
    Idempotent annotation =
        requireNonNull(AnnotatedElementUtils.findMergedAnnotation(method, Idempotent.class));
    INSIDE.set(true);
    try {
      Object bean = ((ProxyMethodInvocation) invocation).getProxy();
      return new IdempotentCall(invocation, incoming, annotation)
          .once(inbox.get().forMethod(bean, method), messageId);
    } finally {
      INSIDE.remove();
    }
  }

  private IncomingMessage arrival(Method method) {
    for (IncomingMessage.Transport transport : transports.get()) {
      IncomingMessage incoming = transport.current(method);
      if (incoming != null) {
        return incoming;
      }
    }
    throw new IllegalStateException(
        method
            + " is @Idempotent, but was called neither for one RabbitMQ message nor for a servlet request");
  }
}
