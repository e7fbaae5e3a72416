package dev.squirrelmq.spring.listener;

import dev.squirrelmq.spring.context.ContextPropagation;
import dev.squirrelmq.spring.inbox.Inbox;
import dev.squirrelmq.spring.setup.NodeConnection;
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
  SubscriptionDeclarer squirrelDeclarations(
      ConfigurableListableBeanFactory beans,
      Environment environment,
      NodeConnection connection,
      ObjectProvider<BrokerQueues> queues,
      SquirrelProperties settings) {
    ListenerAttributes attributes = new ListenerAttributes(beans, environment);
    Duration broadcastExpiry = settings.listener().broadcastExpiry();
    return new SubscriptionDeclarer(
        beans,
        connection,
        method ->
            ListenerDefinition.of(
                method, attributes, queues.getIfAvailable() != null, broadcastExpiry),
        settings.retryFor());
  }

  @Bean
  @ConditionalOnProperty(name = "squirrel.enabled", matchIfMissing = true)
  ListenerRegistry squirrelListeners(
      BeanFactory beans,
      SubscriptionDeclarer declarations,
      NodeConnection connection,
      ContextPropagation propagation,
      ObjectProvider<Inbox> inbox,
      ObjectProvider<BrokerQueues> queues,
      SquirrelProperties settings) {
    Function<SubscriptionDeclarer.Entry, RunningListener> prepare =
        entry -> {
          Object bean = beans.getBean(entry.method().beanName());
          return new RunningListener(
              entry,
              new ListenerInvoker(
                  entry, bean, connection.squirrel().codec(), propagation, inbox::getObject),
              connection,
              queues.getIfAvailable(),
              settings.listener().shutdownTimeout());
        };
    return new ListenerRegistry(() -> declarations.declareAll().stream().map(prepare).toList());
  }
}
