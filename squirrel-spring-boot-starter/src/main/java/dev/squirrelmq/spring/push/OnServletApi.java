package dev.squirrelmq.spring.push;

import java.util.stream.Stream;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.web.filter.GenericFilterBean;

/** Matches if Spring runs on this package's servlet API. The class path may hold both APIs. */
final class OnServletApi implements Condition {
  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
    return Stream.of(GenericFilterBean.class.getInterfaces())
        .anyMatch(type -> type.getName().equals("jakarta.servlet.Filter"));
  }
}
