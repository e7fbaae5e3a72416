package dev.squirrelmq.cli.adopt;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.rabbitmq.AdoptedPolicy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The exchanges, queues, bindings and policies of one virtual host. */
public final class Definitions {
  record Exchange(String name, String type, boolean durable) {}

  /**
   * @param lasting whether it outlives its consumers and a restart of the broker
   * @param consumers known only from a running broker
   * @param reportedPolicy the policy that a running broker has last reported for it
   */
  record Queue(
      String name,
      String type,
      boolean lasting,
      JsonNode arguments,
      @Nullable Integer consumers,
      @Nullable String reportedPolicy) {
    boolean isQuorum() {
      return type.contains("quorum");
    }

    boolean isStream() {
      return type.contains("stream");
    }
  }

  /**
   * @param id names it in the management API
   */
  record Binding(String exchange, String destination, String key, JsonNode arguments, String id) {}

  record Policy(String name, String pattern, String applyTo, int priority, JsonNode definition) {
    boolean matches(Queue queue) {
      String kind =
          queue.isQuorum() ? "quorum_queues" : queue.isStream() ? "streams" : "classic_queues";
      // RabbitMQ 3 applies a policy for mirroring to classic queues only.
      return Set.of("all", "queues", kind).contains(applyTo)
          && (!definition.has("ha-mode") || kind.equals("classic_queues"))
          && AdoptedPolicy.mayMatch(pattern, queue.name());
    }
  }

  private final Map<String, Exchange> exchanges;
  private final Map<String, Queue> queues;
  private final Map<String, List<Binding>> ofQueues;
  private final Map<String, List<Binding>> ofExchanges;
  private final List<Policy> policies;

  /** The bindings are grouped by their destinations. */
  Definitions(
      Map<String, Exchange> exchanges,
      Map<String, Queue> queues,
      Map<String, List<Binding>> ofQueues,
      Map<String, List<Binding>> ofExchanges,
      List<Policy> policies) {
    this.exchanges = exchanges;
    this.queues = queues;
    this.ofQueues = ofQueues;
    this.ofExchanges = ofExchanges;
    this.policies = policies;
  }

  @Nullable Exchange exchange(String name) {
    return exchanges.get(name);
  }

  List<Exchange> exchanges() {
    return List.copyOf(exchanges.values());
  }

  List<Queue> queues() {
    return List.copyOf(queues.values());
  }

  Queue queue(String name) {
    Queue queue = queues.get(name);
    if (queue == null) {
      throw new SquirrelException.NotFound(
          "not-found", "the virtual host has no queue " + Rules.quote(name));
    }
    return queue;
  }

  List<Binding> bindings(String queue) {
    return ofQueues.getOrDefault(queue, List.of());
  }

  List<Policy> policies() {
    return policies;
  }

  /** An exchange, and all that lead to it through bindings between exchanges. */
  Set<String> upstream(String exchange) {
    Set<String> found = new HashSet<>();
    Deque<String> next = new ArrayDeque<>(List.of(exchange));
    while (!next.isEmpty()) {
      String name = next.remove();
      if (found.add(name)) {
        ofExchanges.getOrDefault(name, List.of()).forEach(it -> next.add(it.exchange()));
      }
    }
    return found;
  }

  /** The policy that a queue follows, or would follow without Squirrel's. */
  Optional<Policy> usersPolicy(Queue queue) {
    return policies.stream()
        .filter(policy -> !ReturnsPolicy.isFor(queue, policy) && policy.matches(queue))
        .max(
            comparingInt(Policy::priority)
                .thenComparing(policy -> policy.name().equals(queue.reportedPolicy())));
  }

  /** A setting such as {@code message-ttl}, from an argument or else from the user's policy. */
  JsonNode setting(Queue queue, String key) {
    JsonNode argument = queue.arguments().path("x-" + key);
    return argument.isMissingNode()
        ? usersPolicy(queue).map(it -> it.definition().path(key)).orElse(MissingNode.getInstance())
        : argument;
  }

  boolean has(Queue queue, String key) {
    return !setting(queue, key).isMissingNode();
  }
}
