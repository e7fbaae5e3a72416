package dev.squirrelmq.cli.adopt;

import static dev.squirrelmq.Rules.quote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.Durations;
import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.cli.adopt.Definitions.Binding;
import dev.squirrelmq.cli.adopt.Definitions.Exchange;
import dev.squirrelmq.cli.adopt.Definitions.Queue;
import dev.squirrelmq.rabbitmq.AdoptedNames;
import dev.squirrelmq.rabbitmq.RoutingKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be carried over of one queue's bindings, what cannot, and what will differ. */
final class QueueSurvey {
  private static final Set<String> ROUTED_BY_KEY = Set.of("direct", "fanout", "topic");
  private static final String DEAD_LETTERS = "dead-letter-exchange";

  private final Definitions definitions;
  private final Queue queue;
  private final List<Binding> present;
  private final List<Binding> former;
  private final SortedSet<String> exchanges = new TreeSet<>();
  private final List<QueueRoute> routes = new ArrayList<>();
  private final List<String> obstacles = new ArrayList<>();

  QueueSurvey(Definitions definitions, Queue queue) {
    this.definitions = definitions;
    this.queue = queue;
    this.present =
        definitions.bindings(queue.name()).stream()
            .filter(binding -> !AdoptedNames.isSquirrels(binding.exchange()))
            .toList();
    this.former =
        FormerBindings.notes(definitions, queue.name()).stream()
            .map(FormerBindings::originalOf)
            .toList();
    Stream.concat(present.stream(), former.stream()).forEach(it -> exchanges.add(it.exchange()));
    String obstacle = obstacle();
    if (obstacle != null) {
      obstacles.add("The queue " + quote(queue.name()) + " " + obstacle);
    } else {
      exchanges.forEach(this::carryOver);
    }
  }

  Queue queue() {
    return queue;
  }

  List<QueueRoute> routes() {
    return routes;
  }

  /** A sentence for each thing that stays in RabbitMQ alone. */
  List<String> obstacles() {
    return obstacles;
  }

  List<Binding> former() {
    return former;
  }

  /** The queue's bindings to an exchange, whether or not they can be carried over. */
  QueueRoute route(Exchange exchange) {
    return new QueueRoute(
        queue.name(), exchange, from(exchange, present), from(exchange, former), ttl());
  }

  /** Whether the queue dead-letters to an exchange of the user's. */
  boolean deadLettersElsewhere() {
    return definitions.has(queue, DEAD_LETTERS)
        && !setting(DEAD_LETTERS).asText().equals(AdoptedNames.RETURNS_EXCHANGE);
  }

  /** A sentence for each way in which the queue will work differently, or needs care. */
  List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    if (routes.isEmpty()) {
      return remarks;
    }
    if (queue.isStream()) {
      remarks.add("is a stream, so its consumers cannot reject a message.");
    } else if (deadLettersElsewhere()) {
      remarks.add(
          "keeps its dead-letter exchange %s, so Squirrel does not retry what is rejected. A message that returns to the queue that way goes to squirrel.invalid in its 8th round."
              .formatted(quote(setting(DEAD_LETTERS).asText())));
      if (!hasConsumers()) {
        remarks.add(
            "may serve as a delay, if it has no consumer and its producers set expiration. The header x-delay can replace it.");
      }
    } else if (!definitions.has(queue, DEAD_LETTERS)) {
      definitions
          .usersPolicy(queue)
          .ifPresent(
              policy ->
                  remarks.add(
                      "follows your policy %s, and a queue follows only one. The option --policy decides whether a switch copies it or keeps it."
                          .formatted(quote(policy.name()))));
    }
    Duration ttl = ttl();
    if (ttl != null) {
      remarks.add(
          "drops messages after %s. Its subscription has that ttl, so they end as dead letters."
              .formatted(Durations.format(ttl)));
    }
    if (ReturnsPolicy.isBounded(definitions, queue) && !queue.isStream()) {
      remarks.add(
          "has a length limit. Squirrel retries what the queue refuses or returns, and producers no longer learn of it.");
    }
    if (queue.arguments().path("x-single-active-consumer").asBoolean()) {
      remarks.add(
          "has a single active consumer. If order matters, its producers must send squirrel-order-key.");
    }
    remarks.replaceAll(remark -> "The queue " + quote(queue.name()) + " " + remark);
    return remarks;
  }

  private @Nullable String obstacle() {
    if (deadLettersElsewhere() && definitions.has(queue, "message-ttl") && !hasConsumers()) {
      return "looks like a delay: its messages expire after %s into the exchange %s. Send them to the exchange squirrel with the header x-delay instead."
          .formatted(
              Durations.format(Duration.ofMillis(setting("message-ttl").asLong())),
              quote(setting(DEAD_LETTERS).asText()));
    }
    if (!queue.lasting() || definitions.has(queue, "expires")) {
      return "is temporary. Once it was gone, Squirrel would declare it again as a durable queue.";
    }
    return exchanges.isEmpty()
        ? "has no binding. It gets messages only by its name, through the default exchange, which cannot be tapped."
        : null;
  }

  private void carryOver(String name) {
    Exchange exchange = definitions.exchange(name);
    String obstacle = exchange == null ? "the definitions do not have it" : obstacle(exchange);
    if (exchange != null && obstacle == null) {
      routes.add(route(exchange));
    } else {
      obstacles.add(
          "The queue %s stays bound to the exchange %s: %s."
              .formatted(quote(queue.name()), quote(name), obstacle));
    }
  }

  private @Nullable String obstacle(Exchange exchange) {
    if (exchange.type().equals(AdoptionPlan.DELAYED_MESSAGES)) {
      return "it belongs to the delayed-message plugin";
    }
    if (!ROUTED_BY_KEY.contains(exchange.type())) {
      return "it is a %s exchange, and only direct, fanout and topic exchanges can be carried over"
          .formatted(exchange.type());
    }
    if (exchange.name().startsWith("amq.rabbitmq.")) {
      return "it carries the broker's own reports, to which Squirrel's deliveries would add";
    }
    if (!exchange.durable()) {
      return "it is not durable, so a source would miss messages after a restart of the broker";
    }
    Set<String> upstream = definitions.upstream(exchange.name());
    for (String other : exchanges) {
      if (!other.equals(exchange.name())
          && !Collections.disjoint(upstream, definitions.upstream(other))) {
        return "a message can also reach the queue through %s, and would then arrive twice"
            .formatted(quote(other));
      }
    }
    try {
      QueueRoute route = route(exchange);
      route.addTo(null).keys().forEach(RoutingKeys::checkBindable);
      var unused = route.subscription();
      return null;
    } catch (SquirrelException.Invalid e) {
      return e.detail();
    }
  }

  private @Nullable Duration ttl() {
    return deadLettersElsewhere() || !definitions.has(queue, "message-ttl")
        ? null
        : Duration.ofMillis(
            Math.min(
                Math.max(setting("message-ttl").asLong(), Limits.SHORTEST_TIME.toMillis()),
                Limits.LONGEST_DELAY.toMillis()));
  }

  /** A queue that was switched before is no delay, even while its consumers are away. */
  private boolean hasConsumers() {
    return !former.isEmpty() || (queue.consumers() != null && queue.consumers() > 0);
  }

  private JsonNode setting(String key) {
    return definitions.setting(queue, key);
  }

  private static List<Binding> from(Exchange exchange, List<Binding> bindings) {
    return bindings.stream().filter(it -> it.exchange().equals(exchange.name())).toList();
  }
}
