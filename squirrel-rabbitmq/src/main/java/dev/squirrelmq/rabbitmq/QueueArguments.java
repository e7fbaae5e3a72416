package dev.squirrelmq.rabbitmq;

import java.util.HashMap;
import java.util.Map;

/** How Squirrel declares queues. The type is always named, since a virtual host has a default. */
final class QueueArguments {
  /**
   * RabbitMQ 4 drops a message after 20 deliveries, lost connections included, and RabbitMQ 3 reads
   * its "no limit" of -1 as 0. So Squirrel's own queues get a limit that is out of reach.
   */
  static final Map<String, Object> KEEPING =
      Map.of("x-queue-type", "quorum", "x-delivery-limit", Integer.MAX_VALUE);

  /** For a target's queue. A message that its consumers reject comes back to Squirrel. */
  static final Map<String, Object> TARGET = deadLettering(BrokerNames.RETURNS_EXCHANGE);

  /** The same for a classic queue of the user's. */
  static final Map<String, Object> CLASSIC_TARGET =
      Map.of("x-dead-letter-exchange", BrokerNames.RETURNS_EXCHANGE);

  private QueueArguments() {}

  /**
   * For a queue that messages come in through. One node reads it at a time, which keeps the order.
   * What expires in it goes to the returns queue, to be set aside with a reason.
   */
  static Map<String, Object> inboundQueues(BrokerNames names) {
    Map<String, Object> arguments = new HashMap<>(deadLettering(""));
    arguments.putAll(KEEPING);
    arguments.put("x-dead-letter-routing-key", names.returnsQueue());
    arguments.put("x-single-active-consumer", true);
    return arguments;
  }

  /** Without the last two arguments, a quorum queue may lose a message while it dead-letters it. */
  private static Map<String, Object> deadLettering(String exchange) {
    return Map.of(
        "x-queue-type", "quorum",
        "x-dead-letter-exchange", exchange,
        "x-dead-letter-strategy", "at-least-once",
        "x-overflow", "reject-publish");
  }
}
