package dev.squirrelmq.server.demo;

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

  private final Stage stage;
  private final List<String> released = new CopyOnWriteArrayList<>();

  public TicketStory(Stage stage) {
    this.stage = stage;
  }

  public void play() {
    stage.chapter("2. Tickets: an unpaid seat is released after 30 minutes (5 seconds here)");
    stage.serve(
        "tickets",
        stage.pushTo("tickets", "ticket.timeout").description("Releases unpaid seats").build(),
        this::timedOut);
    String unpaid = book("12A");
    book("12B");
    // The idempotency key names the message, so the booking need not keep its id.
    Trace cancelled = stage.squirrel().messages().cancel(MessageRef.KEY_PREFIX + key("12B"));
    stage.say("tickets", "seat 12B is paid, so its timeout is cancelled");
    stage.awaitDelivered(unpaid, 1);
    if (cancelled.state() != MessageState.CANCELLED || !released.equals(List.of("12A"))) {
      throw new DemoFailure("the seats " + released + " were released, and not just 12A");
    }
    stage.say("tickets", "seat 12B stays sold");
  }

  private String book(String seat) {
    stage.say(
        "tickets", "books seat " + seat + ", and publishes ticket.timeout with a delay of 5s");
    return stage
        .squirrel()
        .publish(
            "ticket.timeout",
            new Booking("G101", seat),
            message -> message.delay(TIMEOUT).idempotencyKey(key(seat)))
        .id();
  }

  private Stage.Answer timedOut(String topic, int attempt, Body body) {
    String seat = stage.read(body, Booking.class).seat();
    if (!released.contains(seat)) {
      released.add(seat);
    }
    stage.say(
        "tickets", "gets " + topic + ": seat " + seat + " is unpaid, and released to the pool");
    return Stage.Answer.OK;
  }

  private static String key(String seat) {
    return "booking-" + seat;
  }
}
