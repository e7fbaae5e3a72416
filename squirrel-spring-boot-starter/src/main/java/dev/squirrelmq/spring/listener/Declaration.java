package dev.squirrelmq.spring.listener;

import dev.squirrelmq.Durations;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.spring.SquirrelListener;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.NumberUtils;

/**
 * What a listener's annotation asks for, with its placeholders filled in.
 *
 * @param group the annotation's subscription
 * @param subscription the real one, which for a broadcast is this instance's own
 */
record Declaration(
    String group,
    String subscription,
    SubscriptionSettings settings,
    String concurrency,
    @Nullable Integer prefetch,
    Duration lease) {

  private static final String QUEUE_PREFIX = "squirrel.listener.";

  /** Throws {@link SquirrelException.Invalid}, naming the attribute that is wrong. */
  static Declaration of(
      SquirrelListener annotation,
      UnaryOperator<String> placeholders,
      boolean throughQueue,
      Duration broadcastExpiry) {
    Attributes text = new Attributes(placeholders);
    String group = text.resolve(annotation.subscription());
    Rules.name("subscription", group);
    boolean broadcast = annotation.broadcast();
    // Only a pull subscription can expire, so a broadcast never goes through a queue.
    TargetSettings target =
        throughQueue && !broadcast
            ? TargetSettings.queue(QUEUE_PREFIX + group, true)
            : TargetSettings.pull();
    String[] topics = Stream.of(annotation.topics()).map(text::resolve).toArray(String[]::new);
    RetryPolicy retry =
        new RetryPolicy(
            text.number("maxAttempts", annotation.maxAttempts(), Integer.class),
            text.duration("initialDelay", annotation.initialDelay()),
            text.number("multiplier", annotation.multiplier(), Double.class),
            text.duration("maxDelay", annotation.maxDelay()));
    return new Declaration(
        group,
        broadcast ? group + "." + HexFormat.of().toHexDigits(new SecureRandom().nextLong()) : group,
        SubscriptionSettings.builder(target, topics)
            .retry(retry)
            .expiresAfterIdle(broadcast ? broadcastExpiry : null)
            .build(),
        text.resolve(annotation.concurrency()),
        text.number("prefetch", annotation.prefetch(), Integer.class),
        Durations.parse("lease", text.resolve(annotation.lease())));
  }

  boolean isBroadcast() {
    return !group.equals(subscription);
  }

  /** The upper end of the concurrency, which the listener loop has checked. */
  int mostCalls() {
    return Integer.parseInt(concurrency.substring(concurrency.indexOf('-') + 1).strip());
  }

  /** Reads attributes. An empty one is unset. */
  private record Attributes(UnaryOperator<String> placeholders) {
    String resolve(String attribute) {
      try {
        return placeholders.apply(attribute).strip();
      } catch (IllegalArgumentException unresolved) {
        throw new SquirrelException.Invalid(String.valueOf(unresolved.getMessage()));
      }
    }

    @Nullable Duration duration(String name, String attribute) {
      String text = resolve(attribute);
      return text.isEmpty() ? null : Durations.parse(name, text);
    }

    <N extends Number> @Nullable N number(String name, String attribute, Class<N> type) {
      String text = resolve(attribute);
      try {
        return text.isEmpty() ? null : NumberUtils.parseNumber(text, type);
      } catch (NumberFormatException e) {
        throw Rules.broken(
            name, text, type == Integer.class ? "must be a whole number" : "must be a number");
      }
    }
  }
}
