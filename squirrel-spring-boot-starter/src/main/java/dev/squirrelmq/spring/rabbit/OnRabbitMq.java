package dev.squirrelmq.spring.rabbit;

import dev.squirrelmq.spring.setup.CommaLists;
import java.util.List;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches if the list {@code squirrel.mq} names RabbitMQ. */
final class OnRabbitMq implements Condition {
  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
    List<String> brokers =
        Binder.get(context.getEnvironment())
            .bind("squirrel.mq", Bindable.listOf(String.class))
            .orElseGet(List::of);
    return CommaLists.split(brokers.stream()).stream().anyMatch("rabbitmq"::equalsIgnoreCase);
  }
}
