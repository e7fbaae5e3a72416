package dev.squirrelmq.springtests.guide;

import dev.squirrelmq.Message;
import dev.squirrelmq.client.listener.Acknowledgement;
import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.SquirrelListener;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;

/** The guide's receiving side. */
class Consumers {
  private static final Logger log = LoggerFactory.getLogger(Consumers.class);

  private final Points points;
  private final Carrier carrier;

  Consumers(Points points, Carrier carrier) {
    this.points = points;
    this.carrier = carrier;
  }

  @SquirrelListener(subscription = "credit", topics = "order.add")
  public void credit(Order order) {
    points.add(order.customer(), order.amount()); // Written exactly once.
  }

  @SquirrelListener(
      subscription = "invoices",
      topics = {"order.batch", "order.*.refunds"},
      concurrency = "1-10",
      maxAttempts = "${invoices.attempts:8}",
      doNotRetry = IllegalArgumentException.class)
  void invoice(List<Order> batch, Message message) {
    log.info("{} orders on {}", batch.size(), message.topic());
  }

  @SquirrelListener(subscription = "shipping", topics = "order.paid", concurrency = "16")
  void ship(Order order, Acknowledgement acknowledgement) {
    carrier.book(order, acknowledgement::ack, error -> acknowledgement.nack(null, error));
  }

  @SquirrelListener(subscription = "reconcile", cron = "0 2 * * *", zone = "Asia/Shanghai")
  void reconcile(Message tick) {
    log.info("Reconciling up to {}", tick.header("scheduled-for").orElseThrow());
  }

  @Idempotent
  @RabbitListener(queues = "credit")
  public void creditFromQueue(Order order) {
    points.add(order.customer(), order.amount());
  }

  @Idempotent
  @PostMapping("/hooks/credit")
  public void creditFromPush(@RequestBody Order order) {
    points.add(order.customer(), order.amount());
  }

  interface Points {
    void add(String customer, int amount);
  }

  interface Carrier {
    void book(Order order, Runnable whenBooked, Consumer<String> whenFailed);
  }
}
