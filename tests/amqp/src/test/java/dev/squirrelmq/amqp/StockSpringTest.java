package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Wait;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.rabbit.annotation.EnableRabbit;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.support.converter.JacksonJsonMessageConverter;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Spring AMQP as it comes, with no class of Squirrel's in sight. */
class StockSpringTest extends SharedNode {
  public record Order(long id, String item) {}

  @Configuration(proxyBeanMethods = false)
  @EnableRabbit
  public static class Service {
    private final List<Order> orders = new CopyOnWriteArrayList<>();

    @Bean
    CachingConnectionFactory connections() {
      return new CachingConnectionFactory(URI.create(RabbitMq.shared().url()));
    }

    @Bean
    SimpleRabbitListenerContainerFactory rabbitListenerContainerFactory(
        CachingConnectionFactory connections) {
      var factory = new SimpleRabbitListenerContainerFactory();
      factory.setConnectionFactory(connections);
      factory.setMessageConverter(new JacksonJsonMessageConverter());
      return factory;
    }

    @RabbitListener(queues = "stock-listener")
    public void receive(Order order) {
      orders.add(order);
      if (orders.size() == 1) {
        throw new AmqpRejectAndDontRequeueException("not this time");
      }
    }
  }

  @Test
  void aListenerGetsAnObjectPublishedOverHttpAndAgainAfterItFails() {
    squirrel.subscribe(name, Calls.queue("stock-listener", false));
    Order order = new Order(42, "榛子");

    try (var context = new AnnotationConfigApplicationContext(Service.class)) {
      squirrel.publish(Map.of("topic", name, "data", order));

      List<Order> orders = context.getBean(Service.class).orders;
      Wait.until(orders::size, count -> count == 2);
      assertThat(orders).containsExactly(order, order);
    }
  }

  @Test
  void aTemplateSendsWithADelayAndAnHttpReceiverGetsItWhenDue() {
    squirrel.subscribe(name, Calls.push(receiver));
    var connections = new CachingConnectionFactory(URI.create(RabbitMq.shared().url()));
    var template = new RabbitTemplate(connections);
    template.setMessageConverter(new JacksonJsonMessageConverter());
    Instant sent = Instant.now();

    template.convertAndSend(
        "squirrel",
        name,
        new Order(42, "acorn"),
        message -> {
          message.getMessageProperties().setHeader("x-delay", 2000);
          return message;
        });

    Request push = receiver.await(1).get(0);
    connections.destroy();
    assertThat(push.json()).isEqualTo(Api.json("{id: 42, item: 'acorn'}"));
    assertThat(push.header("Content-Type")).isEqualTo("application/json");
    JsonNode trace = admin.get("/v1/messages/" + push.id()).ok();
    Instant due = Instant.parse(trace.get("deliverAt").asText());
    assertThat(Duration.between(Instant.parse(trace.get("publishedAt").asText()), due))
        .isCloseTo(Duration.ofSeconds(2), Duration.ofSeconds(1));
    assertThat(push.at()).isAfterOrEqualTo(due).isAfterOrEqualTo(sent.plusMillis(1999));
  }
}
