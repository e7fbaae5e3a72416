package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.regex.Pattern;

/** Names that depend only on the queue and the exchange, so that every run finds the same ones. */
public final class AdoptedNames {
  public static final String HEADER = AdoptedSources.HEADER;

  public static final String RETURNS_EXCHANGE = BrokerNames.RETURNS_EXCHANGE;

  private static final String FROM = ".from.";
  private static final Pattern USABLE = Pattern.compile("[A-Za-z0-9][\\w-]*(\\.[\\w-]+)*");

  /** Two parts and the word between them fit into a name. */
  private static final int PART_LENGTH = 47;

  private static final int HASH_LENGTH = 8;

  private AdoptedNames() {}

  /** It is also the topic of messages whose routing key is no valid topic. */
  public static String source(String exchange) {
    return "adopted." + part(exchange);
  }

  public static String subscription(String queue, String exchange) {
    return part(queue) + FROM + part(exchange);
  }

  public static String policy(String queue) {
    return "squirrel.adopted." + part(queue);
  }

  /** Whether a queue or an exchange is one that Squirrel declares. */
  public static boolean isSquirrels(String name) {
    return name.equals("squirrel") || name.startsWith("squirrel.");
  }

  /** A regular expression for just this text, in the dialects of both RabbitMQ and CEL. */
  public static String literal(String text) {
    return text.replaceAll("[\\\\^$.|?*+()\\[\\]{}]", "\\\\$0");
  }

  private static String part(String name) {
    if (name.length() <= PART_LENGTH
        && USABLE.matcher(name).matches()
        && !("." + name + ".").contains(FROM)) {
      return name;
    }
    String letters = (name.replaceAll("[^A-Za-z0-9]+", "-") + "-").replaceAll("^-+|-(?=-)", "");
    String hash = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
    return letters.substring(0, Math.min(letters.length(), PART_LENGTH - HASH_LENGTH))
        + hash.substring(0, HASH_LENGTH);
  }
}
