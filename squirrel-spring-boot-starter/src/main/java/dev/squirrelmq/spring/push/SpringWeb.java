package dev.squirrelmq.spring.push;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.ErrorResponse;
import org.springframework.web.context.request.ServletRequestAttributes;

/** The calls whose signatures differ between Spring 5 and its successors, made by name. */
final class SpringWeb {
  private static final boolean SPRING_5 =
      !ClassUtils.isPresent(
          "org.springframework.http.HttpStatusCode", SpringWeb.class.getClassLoader());

  private SpringWeb() {}

  static HttpServletRequest request(ServletRequestAttributes exchange) {
    return (HttpServletRequest) call(exchange, "getRequest");
  }

  static HttpServletResponse response(ServletRequestAttributes exchange) {
    return (HttpServletResponse) call(exchange, "getResponse");
  }

  /** Registers the filter for requests, forwards and includes. */
  static FilterRegistrationBean<?> registration(Filter filter) {
    FilterRegistrationBean<?> registration = new FilterRegistrationBean<>();
    new BeanWrapperImpl(registration).setPropertyValue("filter", filter);
    ReflectionUtils.invokeMethod(
        ClassUtils.getMethod(FilterRegistrationBean.class, "setDispatcherTypes", EnumSet.class),
        registration,
        EnumSet.of(DispatcherType.REQUEST, DispatcherType.FORWARD, DispatcherType.INCLUDE));
    return registration;
  }

  static int status(ResponseEntity<?> reply) {
    return SPRING_5 ? (int) call(reply, "getStatusCodeValue") : Spring6.status(reply);
  }

  /** Whether a controller's result is an error, whatever the status of the response. */
  static boolean isProblem(@Nullable Object result) {
    return !SPRING_5 && Spring6.isProblem(result);
  }

  private static Object call(Object target, String getter) {
    return requireNonNull(
        ReflectionUtils.invokeMethod(ClassUtils.getMethod(target.getClass(), getter), target));
  }

  /** Never loaded on Spring 5. */
  private static final class Spring6 {
    static int status(ResponseEntity<?> reply) {
      return reply.getStatusCode().value();
    }

    static boolean isProblem(@Nullable Object result) {
      return result instanceof ProblemDetail || result instanceof ErrorResponse;
    }
  }
}
