package dev.squirrelmq.test;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.listener.DoNotRetryException;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.spring.SquirrelListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** The application under test. */
@EnableAutoConfiguration
class Shop {
  private final Squirrel squirrel;
  private final List<String> handled = new CopyOnWriteArrayList<>();

  Shop(Squirrel squirrel) {
    this.squirrel = squirrel;
  }

  record Order(String id) {}

  @Transactional
  public void place(String id) {
    squirrel.publish("order.add", new Order(id));
    if (id.equals("sold out")) {
      throw new IllegalStateException(id);
    }
  }

  @Transactional(propagation = Propagation.REQUIRES_NEW)
  public void placeAlone(String id) {
    place(id);
  }

  @Transactional(propagation = Propagation.NESTED)
  public void placeNested(String id) {
    place(id);
  }

  @Transactional
  public String placeLater(String id) {
    return squirrel.publish("order.add", new Order(id), m -> m.delay(Duration.ofHours(1))).id();
  }

  @SquirrelListener(
      subscription = "credit",
      topics = "order.add",
      initialDelay = "1h",
      maxDelay = "1h")
  public void credit(Order order) {
    switch (order.id()) {
      case "hopeless" -> throw new DoNotRetryException("no such customer");
      case "failing" -> throw new IllegalStateException("the account is locked");
      default -> handled.add(order.id() + SquirrelContext.tenant().map(t -> "@" + t).orElse(""));
    }
    squirrel.publish("credit.add", order);
  }

  @SquirrelListener(subscription = "cache", topics = "price.change", broadcast = true)
  public void evict(String item) {
    handled.add(item);
  }

  public List<String> handled() {
    return handled;
  }
}
