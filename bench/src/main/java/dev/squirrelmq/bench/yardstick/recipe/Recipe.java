package dev.squirrelmq.bench.yardstick.recipe;

import java.util.Map;
import org.springframework.amqp.core.Queue;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The recipe's application. Its settings are in {@code recipe.properties}. */
@SpringBootApplication(proxyBeanMethods = false)
public class Recipe {
  static final String QUEUE = "recipe";

  public static void main(String[] args) {
    var application = new SpringApplication(Recipe.class);
    application.setDefaultProperties(Map.of("spring.config.name", "recipe"));
    application.run(args);
  }

  @Bean
  Queue queue() {
    return new Queue(QUEUE, true);
  }
}
