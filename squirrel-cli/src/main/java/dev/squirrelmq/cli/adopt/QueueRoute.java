package dev.squirrelmq.cli.adopt;

import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.cli.adopt.Definitions.Binding;
import dev.squirrelmq.cli.adopt.Definitions.Exchange;
import dev.squirrelmq.rabbitmq.AdoptedNames;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one queue gets from one exchange. It becomes a subscription, and some keys of the source
 * that all queues of the exchange share.
 *
 * @param present the bindings that the queue has now
 * @param former those that a switch has noted for an undo
 * @param ttl the queue's, if its expired messages would otherwise be retried
 */
record QueueRoute(
    String queue,
    Exchange exchange,
    List<Binding> present,
    List<Binding> former,
    @Nullable Duration ttl) {

  /** The exchange that a subscription is adopted from, if it is adopted and leads to the queue. */
  static @Nullable String exchangeOf(Subscription subscription, String queue) {
    return queue.equals(queueOf(subscription)) ? exchangeOf(subscription) : null;
  }

  static @Nullable String exchangeOf(Subscription subscription) {
    SubscriptionSettings.Filter filter = subscription.settings().filter();
    return filter == null ? null : filter.headers().get(AdoptedNames.HEADER);
  }

  static @Nullable String queueOf(Subscription subscription) {
    return subscription.settings().target() instanceof TargetSettings.Amqp amqp
        ? amqp.queue()
        : null;
  }

  static Source.Amqp withKeys(Source.Amqp source, Collection<String> keys) {
    return new Source.Amqp(
        source.exchange(), List.copyOf(keys), source.topic(), source.tenant(), source.headers());
  }

  String sourceName() {
    return AdoptedNames.source(exchange.name());
  }

  String subscriptionName() {
    return AdoptedNames.subscription(queue, exchange.name());
  }

  SortedSet<String> keys() {
    SortedSet<String> keys = new TreeSet<>();
    Stream.concat(present.stream(), former.stream())
        .forEach(binding -> keys.add(exchange.type().equals("fanout") ? "" : binding.key()));
    return keys;
  }

  /** The exchange's source with this route's keys added. */
  Source.Amqp addTo(Source.@Nullable Amqp source) {
    SortedSet<String> keys = keys();
    if (source == null) {
      return new Source.Amqp(
          exchange.name(),
          List.copyOf(keys),
          sourceName(),
          null,
          Map.of(AdoptedNames.HEADER, exchange.name()));
    }
    keys.addAll(source.keys());
    return withKeys(source, keys);
  }

  SubscriptionSettings subscription() {
    KeyMatch match = KeyMatch.of(exchange.type(), keys(), sourceName());
    return SubscriptionSettings.builder(
            new TargetSettings.Amqp(queue, null, false), match.topics().toArray(String[]::new))
        .filter(
            new SubscriptionSettings.Filter(
                null, Map.of(AdoptedNames.HEADER, exchange.name()), match.when()))
        .ttl(ttl)
        .build();
  }
}
