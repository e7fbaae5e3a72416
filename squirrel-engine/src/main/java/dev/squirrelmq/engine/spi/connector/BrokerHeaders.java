package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The headers that mean the same on every broker, so that a message can cross from one to another.
 */
public final class BrokerHeaders {
  public static final String MESSAGE_ID = "squirrel-message-id";
  public static final String TOPIC = "squirrel-topic";
  public static final String SUBSCRIPTION = "squirrel-subscription";
  public static final String ATTEMPT = "squirrel-attempt";
  public static final String RECEIPT = "squirrel-receipt";
  public static final String AWAITS_RECEIPT = "squirrel-awaits-receipt";
  public static final String PUBLISHER = "squirrel-publisher";
  public static final String PUBLISHED_AT = "squirrel-published-at";
  public static final String TENANT = "squirrel-tenant";
  public static final String ORDER_KEY = "squirrel-order-key";
  public static final String IDEMPOTENCY_KEY = "squirrel-idempotency-key";
  public static final String ERROR = "squirrel-error";
  public static final String EXCHANGE = "squirrel-exchange";
  public static final String ROUTING_KEY = "squirrel-routing-key";
  public static final String TRACEPARENT = "traceparent";
  public static final String DELAY = "x-delay";

  /** How often a message has left Squirrel. It is kept with the message, to end a loop. */
  public static final String HOPS = "squirrel-hops";

  private static final int MOST_HOPS = 8;

  private static final Set<String> SQUIRRELS =
      Set.of(
          MESSAGE_ID,
          TOPIC,
          SUBSCRIPTION,
          ATTEMPT,
          RECEIPT,
          AWAITS_RECEIPT,
          PUBLISHER,
          PUBLISHED_AT,
          TENANT,
          ORDER_KEY,
          IDEMPOTENCY_KEY,
          ERROR,
          EXCHANGE,
          ROUTING_KEY,
          HOPS);
  private static final Set<String> INSTRUCTIONS = Set.of(IDEMPOTENCY_KEY, ORDER_KEY, TENANT, DELAY);
  private static final Pattern COUNT = Pattern.compile("\\d{1,9}");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,20}(\\.\\d{1,20})?(E-?\\d{1,2})?");

  private BrokerHeaders() {}

  public static boolean isSquirrels(String name) {
    return SQUIRRELS.contains(name.toLowerCase(Locale.ROOT));
  }

  /** Whether a header decides a message's identity, order, recipients or time. */
  public static boolean isInstruction(String name) {
    return INSTRUCTIONS.contains(name.toLowerCase(Locale.ROOT));
  }

  public static int hops(@Nullable String value) {
    return value != null && COUNT.matcher(value).matches() ? Integer.parseInt(value) : 0;
  }

  /** Refuses a message that has left Squirrel too often. */
  public static void requireNoLoop(int hops) {
    if (hops >= MOST_HOPS) {
      throw new SquirrelException.Invalid(
          "the message has passed through Squirrel "
              + hops
              + " times: a target and a source form a loop");
    }
  }

  /**
   * RabbitMQ's delayed-message plugin negates the header once it has waited, so that means no
   * delay.
   */
  public static @Nullable Duration delay(@Nullable String millis) {
    if (millis == null) {
      return null;
    }
    if (!NUMBER.matcher(millis).matches()) {
      throw Rules.broken(DELAY, millis, "must be a number of milliseconds");
    }
    BigDecimal number = new BigDecimal(millis);
    Rules.range(DELAY, number.max(BigDecimal.ZERO), 0, Limits.LONGEST_DELAY.toMillis());
    return number.signum() > 0 ? Duration.ofMillis((long) Math.ceil(number.doubleValue())) : null;
  }
}
