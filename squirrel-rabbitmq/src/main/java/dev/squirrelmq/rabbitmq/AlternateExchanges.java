package dev.squirrelmq.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An exchange sends to its alternate exchange only what matches no binding, and a source is a
 * binding. Squirrel cannot tell which messages other bindings matched too, so it cannot pass them
 * on.
 */
record AlternateExchanges(String virtualHost, @Nullable ManagementApi management) {
  private static final Logger log = LoggerFactory.getLogger(AlternateExchanges.class);
  private static final Set<String> ROUTED_BY_KEY = Set.of("direct", "fanout", "topic");

  /**
   * Why a source would take messages away from an alternate exchange; null if it would not.
   *
   * @param existing sources whose keys are bound already, and so take nothing more
   */
  @Nullable String harm(Topology topology, Source.Amqp source, Collection<Source.Amqp> existing)
      throws IOException {
    Set<String> keys = new HashSet<>(source.keys());
    existing.stream()
        .filter(other -> other.exchange().equals(source.exchange()))
        .forEach(other -> other.keys().forEach(keys::remove));
    if (keys.isEmpty()) {
      return null;
    }
    if (management != null) {
      try {
        return harm(management, source.exchange(), keys);
      } catch (IOException e) {
        log.debug("The management API does not describe an exchange, so AMQP has to", e);
      }
    }
    return topology.hasAlternateExchange(source.exchange())
        ? "has an alternate exchange, which would no longer get the messages that this source matches. To tap only the keys that a queue is bound with, Squirrel needs squirrel.rabbitmq.management-url"
        : null;
  }

  private @Nullable String harm(ManagementApi api, String name, Set<String> keys)
      throws IOException {
    JsonNode exchange = api.read("exchanges", virtualHost, name);
    JsonNode alternate = exchange.path("arguments").path("alternate-exchange");
    if (alternate.isMissingNode() && exchange.path("policy").isTextual()) {
      alternate =
          api.read("policies", virtualHost, exchange.path("policy").asText())
              .path("definition")
              .path("alternate-exchange");
    }
    if (alternate.isMissingNode()) {
      return null;
    }
    String type = exchange.path("type").asText();
    if (!ROUTED_BY_KEY.contains(type)) {
      return "has the alternate exchange %s, and Squirrel cannot tell which messages the bindings of a %s exchange leave to it"
          .formatted(Rules.quote(alternate.asText()), Rules.quote(type));
    }
    Set<String> unbound = new HashSet<>(keys);
    for (JsonNode binding : api.read("exchanges", virtualHost, name, "bindings", "source")) {
      String key = binding.path("routing_key").asText();
      if (!BrokerNames.isReadBySquirrel(binding.path("destination").asText())) {
        boolean takesAll = type.equals("fanout") || (type.equals("topic") && key.equals("#"));
        unbound.removeAll(takesAll ? keys : List.of(key));
      }
    }
    return unbound.isEmpty()
        ? null
        : "has the alternate exchange %s, which would no longer get the messages that match the key %s. Use only keys that a queue is bound with"
            .formatted(Rules.quote(alternate.asText()), Rules.quote(unbound.iterator().next()));
  }
}
