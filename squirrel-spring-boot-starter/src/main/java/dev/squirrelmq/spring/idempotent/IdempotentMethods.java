package dev.squirrelmq.spring.idempotent;

import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.context.AsyncMethods;
import dev.squirrelmq.spring.inbox.Inbox;
import dev.squirrelmq.spring.setup.SetupException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Proxies the beans that have idempotent methods, and refuses a method that cannot be made
 * idempotent.
 */
@SuppressWarnings("serial") // Spring's proxy settings are Serializable; post-processors never are.
final class IdempotentMethods extends AbstractBeanFactoryAwareAdvisingPostProcessor
    implements SmartInitializingSingleton {
  private static final List<String> RECEIVERS =
      List.of(
          "org.springframework.amqp.rabbit.annotation.RabbitListener",
          "org.springframework.amqp.rabbit.annotation.RabbitListeners",
          "org.springframework.amqp.rabbit.annotation.RabbitHandler",
          "org.springframework.web.bind.annotation.RequestMapping");

  private final Supplier<Inbox> inbox;
  private final Supplier<List<IncomingMessage.Transport>> transports;
  private final Queue<BeanMethod> unchecked = new ConcurrentLinkedQueue<>();
  private volatile boolean started;

  IdempotentMethods(
      ObjectProvider<Inbox> inboxes, ObjectProvider<IncomingMessage.Transport> transports) {
    inbox = SingletonSupplier.of(() -> real(inboxes.getObject()));
    this.transports = SingletonSupplier.of(() -> transports.stream().toList());
    advisor =
        new DefaultPointcutAdvisor(
            new AnnotationMatchingPointcut(null, Idempotent.class, true),
            new IdempotentInterceptor(inbox, this.transports));
    setProxyTargetClass(true);
    // The method's own @Transactional must join the inbox's transaction, not surround it.
    setBeforeExistingAdvisors(true);
    // Spring AMQP's post-processor comes last, and must see the proxy.
    setOrder(Ordered.LOWEST_PRECEDENCE - 1);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String beanName) {
    Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
    Object proxy = super.postProcessAfterInitialization(bean, beanName);
    if (isEligible(type)) {
      ReflectionUtils.MethodFilter idempotent =
          method -> AnnotatedElementUtils.hasAnnotation(method, Idempotent.class);
      for (Method method : MethodIntrospector.selectMethods(type, idempotent)) {
        check(method);
        unchecked.add(new BeanMethod(proxy, method));
      }
      if (started) {
        prepareInbox();
      }
    }
    return proxy;
  }

  @Override
  public void afterSingletonsInstantiated() {
    started = true;
    prepareInbox();
  }

  /**
   * The inbox may refuse a method, or add its advice, which must be there before the first call.
   */
  private void prepareInbox() {
    for (BeanMethod next = unchecked.poll(); next != null; next = unchecked.poll()) {
      Method method = next.method();
      transports.get().forEach(transport -> transport.check(method));
      var unused = inbox.get().forMethod(next.bean(), method);
    }
  }

  private record BeanMethod(Object bean, Method method) {}

  private static Inbox real(Inbox inbox) {
    if (inbox == Inbox.NONE) {
      throw new SetupException(
          "A method is @Idempotent, but there is no inbox to keep its marks.",
          "Give the application a DataSource or Redis, and leave squirrel.inbox.type unset.");
    }
    return inbox;
  }

  private static void check(Method method) {
    MergedAnnotations annotations =
        MergedAnnotations.from(method, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY);
    Class<?> result = method.getReturnType();
    Idempotent annotation = annotations.get(Idempotent.class).synthesize();
    boolean judgesReply = !(annotation.repeatReply() + annotation.successPointer()).isEmpty();
    String rule = null;
    if (RECEIVERS.stream().noneMatch(annotations::isPresent)) {
      rule =
          "be a @RabbitListener or a controller's handler; a @SquirrelListener needs no @Idempotent";
    } else if ((method.getModifiers() & (Modifier.PRIVATE | Modifier.FINAL | Modifier.STATIC))
        != 0) {
      rule = "be neither private, final nor static";
    } else if (AsyncMethods.returnsEarly(method)) {
      rule = "finish its work before it returns";
    } else if (result.isPrimitive() && result != void.class) {
      rule = "return an object or nothing, since a repeat returns null";
    } else if (judgesReply && !SuccessPointer.isUsable(annotation)) {
      rule = "have a successPointer, such as /code, that finds a value in its JSON repeatReply";
    } else if (judgesReply && result == void.class) {
      rule = "return its reply, so that the successPointer can be applied to it";
    }
    if (rule != null) {
      throw new SetupException(
          method.getDeclaringClass().getSimpleName()
              + "."
              + method.getName()
              + " cannot be @Idempotent.",
          "Such a method must " + rule + ".");
    }
  }
}
