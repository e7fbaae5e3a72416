package dev.squirrelmq.spring.listener;

import dev.squirrelmq.spring.context.Propagation;
import dev.squirrelmq.spring.inbox.Inbox;
import dev.squirrelmq.spring.setup.Link;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import java.time.Duration;
import java.util.function.Function;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Finds, subscribes and runs the listener methods. */
@AutoConfiguration
@ConditionalOnProperty(
    name = "squirrel.listener.enabled",
    havingValue = "true",
    matchIfMissing = true)
public final class ListenerAutoConfiguration {
  @Bean
  @ConditionalOnProperty(name = "squirrel.enabled", matchIfMissing = true)
  Declarations squirrelDeclarations(
      ConfigurableListableBeanFactory beans,
      Environment environment,
      Link link,
      ObjectProvider<Queues> queues,
      SquirrelProperties settings) {
    Attributes attributes = new Attributes(beans, environment);
    Duration broadcastExpiry = settings.listener().broadcastExpiry();
    return new Declarations(
        beans,
        link,
        annotation ->
            Declaration.of(
                annotation, attributes, queues.getIfAvailable() != null, broadcastExpiry),
        settings.retryFor());
  }

  @Bean
  @ConditionalOnProperty(name = "squirrel.enabled", matchIfMissing = true)
  Listeners squirrelListeners(
      BeanFactory beans,
      Declarations declarations,
      Link link,
      Propagation propagation,
      ObjectProvider<Inbox> inbox,
      ObjectProvider<Queues> queues,
      SquirrelProperties settings) {
    Function<Declarations.Entry, RunningListener> prepare =
        entry -> {
          Object bean = beans.getBean(entry.method().beanName());
          return new RunningListener(
              entry,
              new MethodCall(entry, bean, link.squirrel().codec(), propagation, inbox::getObject),
              link,
              queues.getIfAvailable(),
              settings.listener().shutdownTimeout());
        };
    return new Listeners(() -> declarations.declareAll().stream().map(prepare).toList());
  }
}
