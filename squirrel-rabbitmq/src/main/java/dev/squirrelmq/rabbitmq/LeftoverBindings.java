package dev.squirrelmq.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.SubscriptionSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Finds a binding that gives a target's queue the messages that Squirrel gives it too. */
final class LeftoverBindings {
  private final CachedListing<List<Bound>> listing;

  record Bound(String exchange, String exchangeType, String key) {}

  LeftoverBindings(String virtualHost, ManagementApi management, Executor background) {
    this.listing = new CachedListing<>(() -> list(management, virtualHost), background);
  }

  /** Describes the first such binding. */
  Optional<String> find(
      String queue, SubscriptionSettings subscription, Collection<Source.Amqp> sources) {
    if (sources.isEmpty()) {
      return Optional.empty();
    }
    return listing.of(queue, List.of()).stream()
        .filter(bound -> sources.stream().anyMatch(source -> doubles(bound, source, subscription)))
        .findFirst()
        .map(
            bound ->
                "the queue %s is also bound to the exchange %s with the key %s, so it gets those messages twice"
                    .formatted(
                        Rules.quote(queue),
                        Rules.quote(bound.exchange()),
                        Rules.quote(bound.key())));
  }

  static boolean doubles(Bound bound, Source.Amqp source, SubscriptionSettings subscription) {
    if (!bound.exchange().equals(source.exchange()) || shutsOut(subscription.filter(), source)) {
      return false;
    }
    String key = bound.key();
    boolean tapped =
        switch (bound.exchangeType()) {
          case "fanout" -> true;
          case "topic" -> source.keys().stream().anyMatch(other -> overlap(key, other));
          default -> source.keys().contains(key);
        };
    String topics = bound.exchangeType().equals("fanout") ? "#" : topicsOf(bound, source);
    return tapped
        && topics != null
        && subscription.topics().stream().anyMatch(pattern -> overlap(topics, pattern));
  }

  /** The topics that a binding's messages have in Squirrel, as a pattern. */
  private static @Nullable String topicsOf(Bound bound, Source.Amqp source) {
    String key = bound.key();
    boolean usable =
        bound.exchangeType().equals("topic")
            ? RoutingKeys.isPattern(key)
            : RoutingKeys.isTopic(key);
    return usable ? key : source.topic();
  }

  private static boolean shutsOut(
      SubscriptionSettings.@Nullable Filter filter, Source.Amqp source) {
    if (filter == null) {
      return false;
    }
    for (Map.Entry<String, String> wanted : filter.headers().entrySet()) {
      for (Map.Entry<String, String> set : source.headers().entrySet()) {
        if (set.getKey().equalsIgnoreCase(wanted.getKey())
            && !set.getValue().equals(wanted.getValue())) {
          return true;
        }
      }
    }
    return filter.tenant() != null
        && source.tenant() != null
        && !filter.tenant().equals(source.tenant());
  }

  /** Whether some routing key matches both patterns. */
  private static boolean overlap(String one, String other) {
    String[] a = one.split("\\.", -1);
    String[] b = other.split("\\.", -1);
    // reached[i][j]: the same words can match the first i words of a and the first j of b.
    boolean[][] reached = new boolean[a.length + 2][b.length + 2];
    reached[0][0] = true;
    for (int i = 0; i <= a.length; i++) {
      for (int j = 0; j <= b.length; j++) {
        if (!reached[i][j]) {
          continue;
        }
        if ((i < a.length && a[i].equals("#")) || (j < b.length && b[j].equals("#"))) {
          reached[i + 1][j] = true;
          reached[i][j + 1] = true;
        } else if (i < a.length && j < b.length) {
          reached[i + 1][j + 1] |= a[i].equals(b[j]) || a[i].equals("*") || b[j].equals("*");
        }
      }
    }
    return reached[a.length][b.length];
  }

  private static Map<String, List<Bound>> list(ManagementApi api, String virtualHost)
      throws IOException {
    Map<String, String> types = new HashMap<>();
    api.exchanges(virtualHost)
        .forEach(it -> types.put(it.path("name").asText(), it.path("type").asText()));
    Map<String, List<Bound>> found = new HashMap<>();
    for (JsonNode binding : api.read("bindings", virtualHost)) {
      String exchange = binding.path("source").asText();
      if (binding.path("destination_type").asText().equals("queue") && !exchange.isEmpty()) {
        found
            .computeIfAbsent(binding.path("destination").asText(), queue -> new ArrayList<>())
            .add(
                new Bound(
                    exchange,
                    types.getOrDefault(exchange, ""),
                    binding.path("routing_key").asText()));
      }
    }
    return found;
  }
}
