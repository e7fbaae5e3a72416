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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a listener's annotation asks for, with its placeholders filled in.
 *
 * @param group the annotation's subscription
 * @param subscription the subscription on the node. For a broadcast, each instance has its own
 */
record ListenerDefinition(
    String group,
    String subscription,
    SubscriptionSettings settings,
    String concurrency,
    @Nullable Integer prefetch,
    Duration lease,
    @Nullable ListenerSchedule schedule) {

  private static final String QUEUE_PREFIX = "squirrel.listener.";

  /** Throws {@link SquirrelException.Invalid}, naming the attribute that is wrong. */
  static ListenerDefinition of(
      ListenerMethod method,
      ListenerAttributes attributes,
      boolean throughQueue,
      Duration broadcastExpiry) {
    SquirrelListener annotation = method.annotation();
    ListenerSchedule schedule = ListenerSchedule.of(method, attributes);
    String group =
        schedule == null
            ? attributes.text("subscription", annotation.subscription())
            : schedule.name();
    Rules.name("subscription", group);
    boolean broadcast = annotation.broadcast();
    // Only a pull subscription can expire, so a broadcast never goes through a queue.
    TargetSettings target =
        throughQueue && !broadcast
            ? TargetSettings.queue(QUEUE_PREFIX + group, true)
            : TargetSettings.pull();
    List<String> topics =
        schedule == null
            ? attributes.list("topics", annotation.topics())
            : List.of(schedule.topic());
    RetryPolicy retry =
        new RetryPolicy(
            attributes.number("maxAttempts", annotation.maxAttempts(), Integer.class),
            attributes.duration("initialDelay", annotation.initialDelay()),
            attributes.number("multiplier", annotation.multiplier(), Double.class),
            attributes.duration("maxDelay", annotation.maxDelay()));
    return new ListenerDefinition(
        group,
        broadcast ? group + "." + HexFormat.of().toHexDigits(new SecureRandom().nextLong()) : group,
        SubscriptionSettings.builder(target, topics.toArray(String[]::new))
            .retry(retry)
            .expiresAfterIdle(broadcast ? broadcastExpiry : null)
            .build(),
        attributes.text("concurrency", annotation.concurrency()),
        attributes.number("prefetch", annotation.prefetch(), Integer.class),
        Durations.parse("lease", attributes.text("lease", annotation.lease())),
        schedule);
  }

  boolean isBroadcast() {
    return !group.equals(subscription);
  }

  /** The upper end of the concurrency, which the listener loop has checked. */
  int mostCalls() {
    return Integer.parseInt(concurrency.substring(concurrency.indexOf('-') + 1).strip());
  }
}
