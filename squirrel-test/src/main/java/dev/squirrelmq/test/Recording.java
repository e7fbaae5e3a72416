package dev.squirrelmq.test;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Durations;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Message;
import java.time.Duration;
import java.util.List;

/** The messages that a {@link TestNode} has routed to some topics since the recording began. */
public final class Recording {
  private static final Inlet.Request NEXT =
      new Inlet.Request(1, Duration.ofSeconds(30), Limits.LONGEST_LEASE);

  private final Inlet inlet;
  private final List<String> topics;

  Recording(Inlet inlet, List<String> topics) {
    this.inlet = inlet;
    this.topics = topics;
  }

  /** Takes the next message, and fails the test if none comes within 30 seconds. */
  public Message next() {
    List<Delivery> deliveries = Futures.await(inlet.pull(NEXT));
    if (deliveries.isEmpty()) {
      throw new AssertionError(
          "No message came to " + topics + " within " + Durations.format(NEXT.maxWait()));
    }
    Futures.await(inlet.ack(List.of(deliveries.get(0).receipt())));
    return deliveries.get(0).message();
  }
}
