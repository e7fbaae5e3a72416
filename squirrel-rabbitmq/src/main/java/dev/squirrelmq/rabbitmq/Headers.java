package dev.squirrelmq.rabbitmq;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The AMQP headers that mean something to Squirrel or to the broker. */
final class Headers {
  static final String MESSAGE_ID = "squirrel-message-id";
  static final String TOPIC = "squirrel-topic";
  static final String SUBSCRIPTION = "squirrel-subscription";
  static final String ATTEMPT = "squirrel-attempt";
  static final String RECEIPT = "squirrel-receipt";
  static final String AWAITS_RECEIPT = "squirrel-awaits-receipt";
  static final String PUBLISHER = "squirrel-publisher";
  static final String PUBLISHED_AT = "squirrel-published-at";
  static final String TENANT = "squirrel-tenant";
  static final String ORDER_KEY = "squirrel-order-key";
  static final String IDEMPOTENCY_KEY = "squirrel-idempotency-key";
  static final String ERROR = "squirrel-error";
  static final String EXCHANGE = "squirrel-exchange";
  static final String ROUTING_KEY = "squirrel-routing-key";
  static final String TRACEPARENT = "traceparent";
  static final String DELAY = "x-delay";

  /** How often a message has left Squirrel. It is kept with the message, to end a loop. */
  static final String HOPS = "squirrel-hops";

  static final int MOST_HOPS = 8;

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
  private static final Pattern BROKERS =
      Pattern.compile(
          "b?cc|x-death|x-(first|last)-death-.*|x-(delivery|acquired)-count",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern COUNT = Pattern.compile("\\d{1,9}");

  private Headers() {}

  /** Whether a header is the publisher's own, and so is carried along in both directions. */
  static boolean isPlain(String name) {
    return !isSquirrels(name) && !isBrokers(name) && !name.equalsIgnoreCase(TRACEPARENT);
  }

  static boolean isSquirrels(String name) {
    return SQUIRRELS.contains(name.toLowerCase(Locale.ROOT));
  }

  /** Whether a quorum queue writes a header when it delivers, as Squirrel's own queues do. */
  static boolean isDeliveryCount(String name) {
    return name.equals("x-delivery-count") || name.equals("x-acquired-count");
  }

  /** Whether an exchange, or a source behind it, would act on a header a second time. */
  static boolean steersExchange(String name) {
    return name.equals("CC") || name.equalsIgnoreCase(DELAY);
  }

  /** Whether a header decides a message's identity, order, recipients or time. */
  static boolean isInstruction(String name) {
    return INSTRUCTIONS.contains(name.toLowerCase(Locale.ROOT));
  }

  /** Whether the broker writes a header, or routes by it. */
  static boolean isBrokers(String name) {
    return BROKERS.matcher(name).matches();
  }

  static int hops(@Nullable String value) {
    return value != null && COUNT.matcher(value).matches() ? Integer.parseInt(value) : 0;
  }
}
