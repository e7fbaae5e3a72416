package dev.example;

import dev.squirrelmq.Squirrel;
import java.time.LocalDate;
import org.slf4j.MDC;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Publishes an order in a transaction. */
@SpringBootApplication
@RestController
public class Shop {
  private final Squirrel squirrel;

  Shop(Squirrel squirrel) {
    this.squirrel = squirrel;
  }

  public static void main(String[] arguments) {
    SpringApplication.run(Shop.class, arguments);
  }

  @Transactional
  @PostMapping("/orders")
  public void place(@RequestParam boolean fail) {
    try (MDC.MDCCloseable request = MDC.putCloseable("request", "r1")) {
      squirrel.publish(
          "order.add", new Order("张三", LocalDate.of(2030, 1, 31)), order -> order.tenant("acme"));
    }
    if (fail) {
      throw new IllegalStateException("an expected failure");
    }
  }

  @GetMapping("/boot")
  public String boot() {
    return SpringBootVersion.getVersion();
  }
}
