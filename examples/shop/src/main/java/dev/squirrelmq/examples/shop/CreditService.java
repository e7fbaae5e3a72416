package dev.squirrelmq.examples.shop;

import dev.squirrelmq.spring.SquirrelListener;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/**
 * Gives points for each order. It has no check for repeats: the inbox makes its write happen once.
 */
@Profile("credit")
@RestController
class CreditService {
  private final JdbcClient database;

  CreditService(JdbcClient database) {
    this.database = database;
  }

  @SquirrelListener(subscription = "credit", topics = "order.add")
  public void credit(Order order) {
    database
        .sql("INSERT INTO credits VALUES (?, ?)")
        .params(order.customer(), order.total())
        .update();
  }

  @GetMapping("/points/{customer}")
  public long points(@PathVariable String customer) {
    return database
        .sql("SELECT COALESCE(SUM(points), 0) FROM credits WHERE customer = ?")
        .param(customer)
        .query(Long.class)
        .single();
  }
}
