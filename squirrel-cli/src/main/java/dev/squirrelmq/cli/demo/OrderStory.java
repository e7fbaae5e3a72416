package dev.squirrelmq.cli.demo;

import dev.squirrelmq.Body;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One subscriber fails and is retried, and the other never waits for it. */
public final class OrderStory {
  private static final long FIRST_ORDER = 1001;
  private static final int FAILURES = 2;
  private static final RetryPolicy RETRY = new RetryPolicy(5, Duration.ofSeconds(1), null, null);

  record Order(long id, String customer, int amount) {}

  private final DemoEnvironment demo;

  public OrderStory(DemoEnvironment demo) {
    this.demo = demo;
  }

  /**
   * Returns the trace of the message that took three attempts.
   *
   * @param broker the one that feeds the credit service; null to push to it
   */
  public Trace play(@Nullable PrivateRabbitMq broker) {
    demo.chapter("1. Orders: credit takes only additions and fails twice; statistics never waits");
    if (broker == null) {
      demo.serve("credit", described(demo.pushTo("credit", "order.add")), this::credit);
    } else {
      TargetSettings queue = TargetSettings.queue("credit", true);
      demo.squirrel()
          .subscriptions()
          .put("credit", described(SubscriptionSettings.builder(queue, "order.add")));
      broker.consume("credit", demo.squirrel().inlet("credit"), this::credit);
      demo.say("credit", "subscribes to order.add, and reads the RabbitMQ queue \"credit\"");
    }
    demo.serve(
        "statistics",
        demo.pushTo("statistics", "order.#").description("Counts every order event").build(),
        this::statistics);
    String added = publish("order.add", new Order(FIRST_ORDER, "alice", 250));
    String deleted = publish("order.del", new Order(FIRST_ORDER - 1, "bob", 80));
    demo.awaitDelivered(deleted, 1);
    return demo.awaitDelivered(added, 2);
  }

  private static SubscriptionSettings described(SubscriptionSettings.Builder credit) {
    return credit.retry(RETRY).description("Adds points for an order").build();
  }

  private String publish(String topic, Order order) {
    demo.say("orders", "publishes %s for order %d".formatted(topic, order.id()));
    return demo.squirrel()
        .publish(topic, order, message -> message.idempotencyKey("order-" + order.id()))
        .id();
  }

  private DemoEnvironment.Answer credit(String topic, int attempt, Body body) {
    Order order = demo.read(body, Order.class);
    String got = "gets %s for order %d, attempt %d: ".formatted(topic, order.id(), attempt);
    // Under --keep, every fortieth order after the first meets the same trouble.
    if ((order.id() - FIRST_ORDER) % 40 == 0 && attempt <= FAILURES) {
      demo.say("credit", got + "fails, and Squirrel will retry");
      return new DemoEnvironment.Answer(500, "the points database is busy");
    }
    demo.say("credit", got + "%s earns %d points".formatted(order.customer(), order.amount()));
    return DemoEnvironment.Answer.OK;
  }

  private DemoEnvironment.Answer statistics(String topic, int attempt, Body body) {
    long id = demo.read(body, Order.class).id();
    demo.say(
        "statistics", "gets %s for order %d, attempt %d: counted".formatted(topic, id, attempt));
    return DemoEnvironment.Answer.OK;
  }
}
