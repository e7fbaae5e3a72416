package dev.example;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.amqp.support.converter.Jackson2JsonMessageConverter;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.context.annotation.Bean;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Publishes with Feign, and consumes from a queue. */
@SpringBootApplication
@EnableFeignClients
@RestController
public class Shop {
  private final SquirrelApi squirrel;
  private final List<String> calls = new CopyOnWriteArrayList<>();

  Shop(SquirrelApi squirrel) {
    this.squirrel = squirrel;
  }

  public static void main(String[] arguments) {
    SpringApplication.run(Shop.class, arguments);
  }

  @PostMapping("/orders")
  public void place(@RequestBody Order order) {
    squirrel.publish("order.add", "order-" + order.id, order);
  }

  @Bean
  static MessageConverter json() {
    return new Jackson2JsonMessageConverter();
  }

  @RabbitListener(queues = "credit")
  public void credit(Order order, @Header(AmqpHeaders.MESSAGE_ID) String messageId) {
    addPointsOnce(messageId, order);
  }

  @GetMapping("/calls")
  public List<String> calls() {
    return calls;
  }

  @GetMapping("/java")
  public String java() {
    return System.getProperty("java.specification.version");
  }

  private void addPointsOnce(String messageId, Order order) {
    calls.add(messageId + " " + order.customer);
    if (calls.size() == 1) {
      throw new IllegalStateException("an expected failure");
    }
  }
}
