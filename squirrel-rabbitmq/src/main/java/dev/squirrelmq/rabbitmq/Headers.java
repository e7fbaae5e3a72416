package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import java.util.regex.Pattern;

/** The AMQP headers that mean something to RabbitMQ. */
final class Headers {
  /** A message with this header is stored only after all that were before it in the queue. */
  static final String BARRIER = "squirrel-barrier";

  private static final Pattern BROKERS =
      Pattern.compile(
          "b?cc|x-death|x-(first|last)-death-.*|x-(delivery|acquired)-count",
          Pattern.CASE_INSENSITIVE);

  private Headers() {}

  /** Whether a header is the publisher's own, and so is carried along in both directions. */
  static boolean isPlain(String name) {
    return !BrokerHeaders.isSquirrels(name)
        && !isBrokers(name)
        && !name.equalsIgnoreCase(BrokerHeaders.TRACEPARENT);
  }

  /** Whether a quorum queue writes a header when it delivers, as Squirrel's own queues do. */
  static boolean isDeliveryCount(String name) {
    return name.equals("x-delivery-count") || name.equals("x-acquired-count");
  }

  /** Whether an exchange, or a source behind it, would act on a header a second time. */
  static boolean steersExchange(String name) {
    return name.equals("CC") || name.equalsIgnoreCase(BrokerHeaders.DELAY);
  }

  /** Whether the broker writes a header, or routes by it. */
  static boolean isBrokers(String name) {
    return BROKERS.matcher(name).matches();
  }
}
