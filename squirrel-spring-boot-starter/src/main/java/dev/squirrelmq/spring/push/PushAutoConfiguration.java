package dev.squirrelmq.spring.push;

import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.spring.context.ContextPropagation;
import dev.squirrelmq.spring.idempotent.IncomingMessage;
import dev.squirrelmq.spring.setup.NodeConnection;
import dev.squirrelmq.spring.setup.SetupException;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import jakarta.servlet.Servlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** The signature filter, and pushes as a way to idempotent methods. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@Conditional(OnServletApi.class)
public final class PushAutoConfiguration {
  /** Ahead of Spring Security and of any filter that could read the body. */
  private static final int FILTER_ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

  @Bean
  IncomingMessage.Transport squirrelPushes(SquirrelProperties settings, PayloadCodec codec) {
    return new PushTransport(settings.push(), codec);
  }

  @Bean
  FilterRegistrationBean<?> squirrelSignatureFilter(
      SquirrelProperties settings,
      ObjectProvider<NodeConnection> connection,
      ContextPropagation propagation) {
    SquirrelProperties.Push push = settings.push();
    if (push.paths().isEmpty() != (push.subscriptions().isEmpty() && push.secrets().isEmpty())) {
      throw new SetupException(
          "The settings under squirrel.push are incomplete.",
          "Give squirrel.push.paths together with squirrel.push.subscriptions or squirrel.push.secrets.");
    }
    // Filters are made while the web server starts, whose class loader a node's threads must not
    // keep.
    SignatureCheck signatures =
        new SignatureCheck(
            push, name -> connection.getObject().withoutRetries().subscriptions().get(name));
    var registration =
        SpringWeb.registration(new SignatureFilter(push.paths(), signatures, propagation));
    registration.setEnabled(!push.paths().isEmpty());
    registration.setOrder(FILTER_ORDER);
    return registration;
  }

  /** Batches for idempotent controllers. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.web.servlet.HandlerInterceptor")
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  @Conditional(OnServletApi.class)
  static final class Batches {
    @Bean
    MappedInterceptor squirrelBatchSplitter(BeanFactory beans, ContextPropagation propagation) {
      return new MappedInterceptor(null, splitterAs(HandlerInterceptor.class, beans, propagation));
    }

    @Bean
    HandlerExceptionResolver squirrelUnmatchedBatchSplitter(
        BeanFactory beans, ContextPropagation propagation) {
      return splitterAs(HandlerExceptionResolver.class, beans, propagation);
    }

    /** A proxy, because Spring's methods name the servlet API of their own version. */
    private static <T> T splitterAs(
        Class<T> role, BeanFactory beans, ContextPropagation propagation) {
      BatchSplitter splitter =
          new BatchSplitter(() -> beans.getBean("dispatcherServlet", Servlet.class), propagation);
      InvocationHandler calls =
          (proxy, method, arguments) ->
              switch (method.getName()) {
                case "preHandle" ->
                    splitter.preHandle(
                        (HttpServletRequest) arguments[0],
                        (HttpServletResponse) arguments[1],
                        arguments[2]);
                case "resolveException" ->
                    splitter.resolveException(
                        (HttpServletRequest) arguments[0],
                        (HttpServletResponse) arguments[1],
                        arguments[2]);
                case "getOrder" -> Ordered.HIGHEST_PRECEDENCE;
                case "postHandle", "afterCompletion" -> null;
                default -> method.invoke(splitter, arguments);
              };
      return role.cast(
          Proxy.newProxyInstance(
              Batches.class.getClassLoader(), new Class<?>[] {role, Ordered.class}, calls));
    }
  }
}
