package dev.squirrelmq.spring.rabbit;

import dev.squirrelmq.spring.context.Propagation;
import dev.squirrelmq.spring.listener.Queues;
import dev.squirrelmq.spring.setup.Link;
import dev.squirrelmq.spring.setup.SetupException;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Queues for {@code squirrel.mq=rabbitmq}, and receipts wherever Spring AMQP is present. */
@AutoConfiguration
public final class RabbitAutoConfiguration {
  @Bean
  @Lazy // An application that only publishes needs no broker.
  @ConditionalOnProperty(name = "squirrel.mq", havingValue = "rabbitmq")
  Queues squirrelQueues(Environment environment, Link link) {
    if (!ClassUtils.isPresent(
        "com.rabbitmq.client.ConnectionFactory", getClass().getClassLoader())) {
      throw new SetupException(
          "squirrel.mq is rabbitmq, but RabbitMQ's client is not on the class path.",
          "Add the dependency com.rabbitmq:amqp-client, or unset squirrel.mq to have listeners pull.");
    }
    return RabbitQueues.at(environment.getProperty("squirrel.rabbitmq.url"), link);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(RabbitListenerEndpointRegistry.class)
  static final class WithSpringAmqp {
    @Bean
    StockListeners squirrelStockListeners(
        ObjectProvider<RabbitListenerEndpointRegistry> registries,
        Link link,
        Propagation propagation) {
      return new StockListeners(registries, link.squirrel(), propagation);
    }
  }
}
