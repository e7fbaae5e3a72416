package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.util.stream.Stream;

/** RabbitMQ takes any text as a routing or binding key. Squirrel's topics are stricter. */
public final class RoutingKeys {
  /** Shows the routing key of a message that has its source's topic instead. */
  public static final String HEADER = "amqp-routing-key";

  /** The most that the newest brokers take in one binding key. */
  private static final int MOST_HASH_WORDS = 2;

  private RoutingKeys() {}

  /** Whether a message with this routing key has it as its topic. */
  public static boolean isTopic(String key) {
    return isPattern(key) && key.chars().noneMatch(c -> c == '*' || c == '#');
  }

  /** Whether a subscription can use this binding key of a topic exchange as a pattern. */
  public static boolean isPattern(String key) {
    try {
      Rules.pattern("key", key);
      return !Rules.isReserved(key);
    } catch (SquirrelException.Invalid e) {
      return false;
    }
  }

  /** Checks a binding key of a source. */
  public static void checkBindable(String key) {
    if (Stream.of(key.split("\\.", -1)).filter("#"::equals).count() > MOST_HASH_WORDS) {
      throw Rules.broken("keys", key, "has more than two '#', which RabbitMQ refuses");
    }
  }
}
