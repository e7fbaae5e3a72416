package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The names of Squirrel's exchanges, queues and users in the broker. The queues that it reads carry
 * a tag of the store, so that two installations on one broker never take each other's messages.
 */
record BrokerNames(String tag) {
  static final String DEFAULT_APP = "default";
  static final String INTAKE_EXCHANGE = "squirrel";
  static final String RETURNS_EXCHANGE = "squirrel.returns";
  static final String INVALID_QUEUE = "squirrel.invalid";

  private static final String QUEUE_EXCHANGES = "squirrel.to.";
  private static final Pattern READ_BY_SQUIRREL =
      Pattern.compile("squirrel\\.[0-9a-f]{8}\\.(in|returns|source\\..+)");

  static BrokerNames of(String installation) {
    return new BrokerNames(
        UUID.nameUUIDFromBytes(installation.getBytes(UTF_8)).toString().substring(0, 8));
  }

  static String virtualHost(String app) {
    return "squirrel." + app;
  }

  static boolean isOwnExchange(String exchange) {
    return exchange.equals(INTAKE_EXCHANGE) || exchange.equals(RETURNS_EXCHANGE);
  }

  /** The exchange that leads to one target's queue, whatever a message's routing key. */
  static String exchangeOf(String queue) {
    String name = QUEUE_EXCHANGES + queue;
    return name.getBytes(UTF_8).length <= RawProperties.LONGEST_TEXT
        ? name
        : QUEUE_EXCHANGES + UUID.nameUUIDFromBytes(queue.getBytes(UTF_8));
  }

  static boolean isExchangeOfQueue(String exchange) {
    return exchange.startsWith(QUEUE_EXCHANGES);
  }

  /** The starter feeds listeners from these. They get what a pull would give them. */
  static boolean isListenerQueue(@Nullable String queue) {
    return queue != null && queue.startsWith("squirrel.listener.");
  }

  static boolean isReadBySquirrel(String queue) {
    return READ_BY_SQUIRREL.matcher(queue).matches();
  }

  String intakeQueue() {
    return prefix() + "in";
  }

  String returnsQueue() {
    return prefix() + "returns";
  }

  String sourceQueue(String source) {
    return prefix() + "source." + source;
  }

  String user(long keyId) {
    return userPrefix() + keyId;
  }

  String userPrefix() {
    return prefix() + "key.";
  }

  private String prefix() {
    return "squirrel." + tag + ".";
  }
}
