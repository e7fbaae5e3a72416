package dev.squirrelmq.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Subscription.Rejections;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the queues of one virtual host dead-letter to {@code squirrel.returns} where it can, and
 * finds out which do.
 */
final class ReturnRoutes {
  private static final Logger log = LoggerFactory.getLogger(ReturnRoutes.class);

  private final @Nullable CachedListing<Rejections> listing;
  private final @Nullable ReturnPolicies policies;
  private final Set<String> provenByDeclaring = ConcurrentHashMap.newKeySet();
  private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

  ReturnRoutes(String virtualHost, @Nullable ManagementApi management, Executor background) {
    this.listing =
        management == null
            ? null
            : new CachedListing<>(() -> list(management, virtualHost), background);
    this.policies =
        management == null ? null : new ReturnPolicies(virtualHost, management, background);
  }

  /**
   * Looks at a queue that has become a target's. AMQP shows neither arguments nor policies, but the
   * broker accepts a second declaration only with the same arguments.
   */
  void examine(Topology topology, String queue) throws IOException {
    provenByDeclaring.remove(queue);
    if (policies != null) {
      policies.ensure(queue);
    }
    if (listing == null) {
      for (Map<String, Object> arguments :
          List.of(QueueArguments.TARGET, QueueArguments.CLASSIC_TARGET)) {
        if (!provenByDeclaring.contains(queue) && topology.hasArguments(queue, arguments)) {
          provenByDeclaring.add(queue);
        }
      }
      if (!provenByDeclaring.contains(queue) && warnedOf.add(queue)) {
        log.warn(
            "The queue {} may drop the messages that its consumers reject. Give it a policy with the dead-letter-exchange {}. With squirrel.rabbitmq.management-url, Squirrel can see whether it has one",
            Rules.quote(queue),
            BrokerNames.RETURNS_EXCHANGE);
      }
    } else {
      listing.invalidate();
    }
  }

  void keepOnly(Set<String> queues) {
    provenByDeclaring.retainAll(queues);
    warnedOf.retainAll(queues);
  }

  Rejections of(String queue) {
    if (listing == null) {
      return provenByDeclaring.contains(queue) ? Rejections.RETURNED : Rejections.UNKNOWN;
    }
    return listing.of(queue, Rejections.UNKNOWN);
  }

  private static Map<String, Rejections> list(ManagementApi api, String virtualHost)
      throws IOException {
    Map<String, Rejections> found = new HashMap<>();
    api.queues(virtualHost).forEach(queue -> found.put(queue.path("name").asText(), read(queue)));
    return found;
  }

  /** An argument wins over a policy. A new queue's policy shows only with its first statistics. */
  static Rejections read(JsonNode queue) {
    JsonNode exchange = queue.path("arguments").path("x-dead-letter-exchange");
    if (exchange.isMissingNode()) {
      JsonNode policy = queue.path("effective_policy_definition");
      if (policy.isMissingNode()) {
        return Rejections.UNKNOWN;
      }
      exchange = policy.path("dead-letter-exchange");
    }
    return exchange.asText().equals(BrokerNames.RETURNS_EXCHANGE)
        ? Rejections.RETURNED
        : Rejections.NOT_RETURNED;
  }
}
