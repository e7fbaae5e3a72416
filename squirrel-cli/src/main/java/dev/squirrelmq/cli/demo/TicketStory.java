package dev.squirrelmq.cli.demo;

import dev.squirrelmq.Body;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Trace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Two timeouts are scheduled: one is cancelled, and the other falls due. */
public final class TicketStory {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  record Booking(String train, String seat) {}

  private final DemoEnvironment demo;
  private final List<String> released = new CopyOnWriteArrayList<>();

  public TicketStory(DemoEnvironment demo) {
    this.demo = demo;
  }

  public void play() {
    demo.chapter("2. Tickets: an unpaid seat is released after 30 minutes (5 seconds here)");
    demo.serve(
        "tickets",
        demo.pushTo("tickets", "ticket.timeout").description("Releases unpaid seats").build(),
        this::timedOut);
    String unpaid = book("12A");
    book("12B");
    // The idempotency key names the message, so the booking need not keep its id.
    Trace cancelled = demo.squirrel().messages().cancel(MessageRef.KEY_PREFIX + key("12B"));
    demo.say("tickets", "seat 12B is paid, so its timeout is cancelled");
    demo.awaitDelivered(unpaid, 1);
    if (cancelled.state() != MessageState.CANCELLED || !released.equals(List.of("12A"))) {
      throw new DemoFailure("the seats " + released + " were released, and not just 12A");
    }
    demo.say("tickets", "seat 12B stays sold");
  }

  private String book(String seat) {
    demo.say("tickets", "books seat " + seat + ", and publishes ticket.timeout with a delay of 5s");
    return demo.squirrel()
        .publish(
            "ticket.timeout",
            new Booking("G101", seat),
            message -> message.delay(TIMEOUT).idempotencyKey(key(seat)))
        .id();
  }

  private DemoEnvironment.Answer timedOut(String topic, int attempt, Body body) {
    String seat = demo.read(body, Booking.class).seat();
    if (!released.contains(seat)) {
      released.add(seat);
    }
    demo.say(
        "tickets", "gets " + topic + ": seat " + seat + " is unpaid, and released to the pool");
    return DemoEnvironment.Answer.OK;
  }

  private static String key(String seat) {
    return "booking-" + seat;
  }
}
