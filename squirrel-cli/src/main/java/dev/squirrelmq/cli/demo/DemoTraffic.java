package dev.squirrelmq.cli.demo;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.slf4j.LoggerFactory;

/** Simulates a small shop, so that the console has rates, backlog, dead letters and schedules. */
public final class DemoTraffic {
  private static final Duration TICK = Duration.ofMillis(500);
  private static final List<String> CUSTOMERS = List.of("alice", "bob", "陈静", "dana", "émile");
  private static final List<String> TENANTS = List.of("acme", "globex", "initech");
  private static final int TICKS_AT_ONCE = 40;

  record Mail(String to, String subject) {}

  private final DemoEnvironment demo;
  private final Squirrel squirrel;
  private final Random random = new Random();
  private long orders = 1001;
  private int tick;

  /** Adds three subscriptions and a partner's key, and some history. */
  public DemoTraffic(DemoEnvironment demo) {
    this.demo = demo;
    this.squirrel = demo.squirrel();
    demo.fallSilent();
    demo.serve(
        "mailer",
        demo.pushTo("mailer", "mail.#")
            .retry(new RetryPolicy(3, Duration.ofMillis(300), null, null))
            .description("Sends e-mail, and cannot for some addresses")
            .build(),
        this::mailer);
    squirrel
        .keys()
        .put(
            "acme",
            new Key.Settings(
                null, List.of("order.#"), List.of("order.#"), List.of("acme"), 50.0, false));
    demo.serve(
        "acme-orders",
        demo.pushTo("acme-orders", "order.*")
            .owner("acme")
            .description("A partner's own orders")
            .build(),
        (topic, attempt, body) -> DemoEnvironment.Answer.OK);
    squirrel
        .subscriptions()
        .put(
            "warehouse",
            SubscriptionSettings.builder(TargetSettings.pull(), "order.add")
                .description("A slow worker that falls behind and catches up")
                .build());
    while (tick < TICKS_AT_ONCE) {
      publish();
    }
  }

  /** Goes on until the demo is stopped, and then throws {@link CancellationException}. */
  public void run() {
    Inlet warehouse = squirrel.inlet("warehouse");
    Inlet.Request few = new Inlet.Request(6, Duration.ZERO, Duration.ofSeconds(30));
    while (true) {
      try {
        publish();
        List<Delivery> work = Futures.await(warehouse.pull(few));
        if (!work.isEmpty()) {
          Futures.await(warehouse.ack(work.stream().map(Delivery::receipt).toList()));
        }
      } catch (SquirrelException e) {
        // Whoever explores the console may delete a subscription or set a limit.
        LoggerFactory.getLogger(DemoTraffic.class).debug("The demo's traffic met {}", e.detail());
      }
      demo.pause(TICK);
    }
  }

  private void publish() {
    List<Envelope> batch = new ArrayList<>();
    long busyness = Math.round(5 + 4 * Math.sin(tick / 20.0));
    for (int i = 0; i < busyness; i++) {
      OrderStory.Order order =
          new OrderStory.Order(++orders, any(CUSTOMERS), 5 + random.nextInt(400));
      String topic = random.nextInt(8) == 0 ? "order.del" : "order.add";
      batch.add(
          message(topic, "order-" + orders, order)
              .tenant(any(TENANTS))
              .orderKey("order-" + orders)
              .build());
    }
    String to =
        tick % 30 == 0 ? "no-at-sign" : tick % 47 == 1 ? "full@example.com" : "ok@example.com";
    batch.add(
        message("mail.receipt", "receipt-" + orders, new Mail(to, "Your order " + orders)).build());
    if (tick % 10 == 0) {
      String seat = (1 + random.nextInt(20)) + any(List.of("A", "B", "C", "D"));
      batch.add(
          message("ticket.timeout", "booking-" + tick, new TicketStory.Booking("G101", seat))
              .delay(Duration.ofMinutes(1 + random.nextInt(30)))
              .build());
    }
    tick++;
    squirrel.publishAll(batch);
  }

  private DemoEnvironment.Answer mailer(String topic, int attempt, Body body) {
    String to = demo.read(body, Mail.class).to();
    if (!to.contains("@")) {
      return new DemoEnvironment.Answer(422, to + " is not an address");
    }
    return to.startsWith("full")
        ? new DemoEnvironment.Answer(500, "the mailbox is full")
        : DemoEnvironment.Answer.OK;
  }

  private Envelope.Builder message(String topic, String key, Object payload) {
    return Envelope.builder(topic, squirrel.codec().encode(payload)).idempotencyKey(key);
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
