package dev.squirrelmq.spring.inbox;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * A transaction that Spring runs a method in, by {@code @Transactional} or by an advisor of the
 * application's own.
 *
 * @param manager null if no proxy tells it
 */
record DeclaredTransaction(TransactionAttribute attribute, @Nullable TransactionManager manager) {
  /** All of them, the outermost first. If some name their manager, only those. */
  static List<DeclaredTransaction> of(
      Object bean, Class<?> type, Method method, BeanFactory beans) {
    List<DeclaredTransaction> found = new ArrayList<>();
    for (Object layer = bean;
        layer instanceof Advised proxy;
        layer = AopProxyUtils.getSingletonTarget(layer)) {
      for (Advisor advisor : proxy.getAdvisors()) {
        if (advisor.getAdvice() instanceof TransactionInterceptor interceptor
            && applies(advisor, type, method)) {
          TransactionAttributeSource rules = interceptor.getTransactionAttributeSource();
          TransactionAttribute attribute =
              rules == null ? null : rules.getTransactionAttribute(method, type);
          if (attribute != null) {
            found.add(new DeclaredTransaction(attribute, managerOf(interceptor, attribute, type)));
          }
        }
      }
    }
    List<DeclaredTransaction> named =
        found.stream().filter(it -> StringUtils.hasText(it.attribute.getQualifier())).toList();
    return found.isEmpty() ? annotated(type, method, beans) : named.isEmpty() ? found : named;
  }

  /** For a class that AspectJ has woven, or one behind a scoped proxy. */
  private static List<DeclaredTransaction> annotated(
      Class<?> type, Method method, BeanFactory beans) {
    for (TransactionAttributeSource rules :
        beans.getBeanProvider(TransactionAttributeSource.class)) {
      if (rules instanceof AnnotationTransactionAttributeSource) {
        TransactionAttribute attribute = rules.getTransactionAttribute(method, type);
        if (attribute != null) {
          return List.of(new DeclaredTransaction(attribute, null));
        }
      }
    }
    return List.of();
  }

  private static boolean applies(Advisor advisor, Class<?> type, Method method) {
    return !(advisor instanceof PointcutAdvisor selective)
        || (selective.getPointcut().getClassFilter().matches(type)
            && selective.getPointcut().getMethodMatcher().matches(method, type));
  }

  /** Spring's own choice is protected. Since 6.2 it also reads a qualifier on the class. */
  private static @Nullable TransactionManager managerOf(
      TransactionInterceptor interceptor, TransactionAttribute attribute, Class<?> type) {
    String name = "determineTransactionManager";
    Class<?> owner = interceptor.getClass();
    Method byClass =
        ReflectionUtils.findMethod(owner, name, TransactionAttribute.class, Class.class);
    Method choice =
        byClass != null
            ? byClass
            : requireNonNull(ReflectionUtils.findMethod(owner, name, TransactionAttribute.class));
    ReflectionUtils.makeAccessible(choice);
    Object[] arguments =
        byClass != null ? new Object[] {attribute, type} : new Object[] {attribute};
    try {
      return (TransactionManager) ReflectionUtils.invokeMethod(choice, interceptor, arguments);
    } catch (NoSuchBeanDefinitionException unclear) {
      return null;
    }
  }
}
