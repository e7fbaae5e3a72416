package dev.squirrelmq.springtests.guide;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.SquirrelContext;
import java.time.Duration;
import org.springframework.transaction.annotation.Transactional;

/** The guide's publishing side. */
class Checkout {
  private final Orders orders;
  private final Squirrel squirrel;

  Checkout(Orders orders, Squirrel squirrel) {
    this.orders = orders;
    this.squirrel = squirrel;
  }

  @Transactional
  public void place(Order order) {
    orders.save(order);
    squirrel.publish("order.add", order); // Sent if and only if this commits.
  }

  @Transactional
  public void book(Order order) {
    orders.save(order);
    squirrel.publish(
        "order.timeout",
        order,
        message -> message.delay(Duration.ofMinutes(30)).idempotencyKey("timeout-" + order.id()));
  }

  @Transactional
  public void pay(Order order) {
    squirrel.messages().cancel("key:timeout-" + order.id());
  }

  void placeForAcme(Order order) {
    try (SquirrelContext.Scope scope = SquirrelContext.withTenant("acme")) {
      squirrel.publish("order.add", order);
    }
  }

  interface Orders {
    void save(Order order);
  }
}
