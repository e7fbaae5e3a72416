package dev.squirrelmq.spring.context;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;

/** Recognises methods that may return before their work has finished. */
public final class AsyncMethods {
  private static final List<Class<?>> PROMISES =
      List.of(Future.class, CompletionStage.class, Callable.class);
  private static final String MVC_PROMISES = "org.springframework.web.context.request.async";

  private AsyncMethods() {}

  public static boolean returnsEarly(Method method) {
    Class<?> result = method.getReturnType();
    return PROMISES.stream().anyMatch(promise -> promise.isAssignableFrom(result))
        || result.getPackageName().equals(MVC_PROMISES)
        || ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null
        || AnnotatedElementUtils.hasAnnotation(method, Async.class)
        || AnnotatedElementUtils.hasAnnotation(method.getDeclaringClass(), Async.class);
  }
}
