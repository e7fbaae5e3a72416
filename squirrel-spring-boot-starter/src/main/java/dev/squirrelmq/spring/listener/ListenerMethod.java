package dev.squirrelmq.spring.listener;

import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.spring.setup.SetupException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;

/** An annotated method of a bean. */
record ListenerMethod(
    String beanName, Class<?> beanType, Method method, SquirrelListener annotation) {
  /** Looks at types only and makes no bean, so it also finds those that are lazy. */
  static List<ListenerMethod> findAll(ConfigurableListableBeanFactory beans) {
    List<ListenerMethod> found = new ArrayList<>();
    for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
      Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null : typeOf(beans, name);
      if (type != null
          && !type.getName().startsWith("org.springframework.")
          && AnnotationUtils.isCandidateClass(type, SquirrelListener.class)) {
        MethodIntrospector.MetadataLookup<SquirrelListener> lookup =
            method -> AnnotatedElementUtils.findMergedAnnotation(method, SquirrelListener.class);
        MethodIntrospector.selectMethods(type, lookup)
            .forEach(
                (method, annotation) ->
                    found.add(new ListenerMethod(name, type, method, annotation)));
      }
    }
    return found;
  }

  private static @Nullable Class<?> typeOf(ConfigurableListableBeanFactory beans, String name) {
    Class<?> type =
        beans.containsSingleton(name)
            ? AutoProxyUtils.determineTargetClass(beans, name)
            : beans.getType(name, false);
    return type == null ? null : ClassUtils.getUserClass(type);
  }

  /** The same before and after the bean is made, when its type may turn out to be a subclass. */
  String identity() {
    return beanName + "." + method.getName() + Arrays.toString(method.getParameterTypes());
  }

  SetupException wrong(String problem) {
    return new SetupException(
        "The @SquirrelListener " + this + " cannot work: " + problem + ".",
        "Correct the method, its annotation or the squirrel.* settings.");
  }

  @Override
  public String toString() {
    return beanType.getSimpleName() + "." + method.getName();
  }
}
