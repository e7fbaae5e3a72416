package dev.squirrelmq.examples.shop;

import dev.squirrelmq.Squirrel;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Takes orders. Each message is sent if and only if its transaction commits. */
@Profile("order")
@RestController
class OrderService {
  private final JdbcClient database;
  private final Squirrel squirrel;

  OrderService(JdbcClient database, Squirrel squirrel) {
    this.database = database;
    this.squirrel = squirrel;
  }

  @PostMapping("/orders")
  @Transactional
  public Order place(@RequestBody Order order) {
    database.sql("INSERT INTO orders VALUES (:id, :customer, :total)").paramSource(order).update();
    squirrel.publish("order.add", order, message -> message.orderKey(order.id()));
    return order;
  }

  @DeleteMapping("/orders/{id}")
  @Transactional
  public Order withdraw(@PathVariable String id) {
    Order order =
        database
            .sql("SELECT * FROM orders WHERE id = ? FOR UPDATE")
            .param(id)
            .query(Order.class)
            .optional()
            .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
    database.sql("DELETE FROM orders WHERE id = ?").param(id).update();
    squirrel.publish("order.del", order, message -> message.orderKey(id));
    return order;
  }
}
