package dev.squirrelmq.spring.rabbit;

import dev.squirrelmq.spring.context.ContextPropagation;
import dev.squirrelmq.spring.listener.BrokerQueues;
import dev.squirrelmq.spring.setup.NodeConnection;
import dev.squirrelmq.spring.setup.SetupException;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Queues for {@code squirrel.mq=rabbitmq}, and receipts wherever Spring AMQP is present. */
@AutoConfiguration
public final class RabbitAutoConfiguration {
  @Bean
  @Lazy // An application that only publishes needs no broker.
  @Conditional(OnRabbitMq.class)
  BrokerQueues squirrelQueues(Environment environment, NodeConnection connection) {
    if (!ClassUtils.isPresent(
        "com.rabbitmq.client.ConnectionFactory", getClass().getClassLoader())) {
      throw new SetupException(
          "squirrel.mq is rabbitmq, but RabbitMQ's client is not on the class path.",
          "Add the dependency com.rabbitmq:amqp-client, or unset squirrel.mq to have listeners pull.");
    }
    return RabbitQueues.at(environment.getProperty("squirrel.rabbitmq.url"), connection);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(RabbitListenerEndpointRegistry.class)
  static final class WithSpringAmqp {
    @Bean
    StockListeners squirrelStockListeners(
        ObjectProvider<RabbitListenerEndpointRegistry> registries,
        NodeConnection connection,
        ContextPropagation propagation) {
      return new StockListeners(registries, connection.squirrel(), propagation);
    }
  }
}
