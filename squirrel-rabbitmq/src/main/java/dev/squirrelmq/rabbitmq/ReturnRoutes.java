package dev.squirrelmq.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.Subscription.Rejections;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out which queues of one virtual host dead-letter to {@code squirrel.returns}. */
final class ReturnRoutes {
  private static final Logger log = LoggerFactory.getLogger(ReturnRoutes.class);
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration FRESH = Duration.ofSeconds(5);

  private final String virtualHost;
  private final @Nullable ManagementApi management;
  private final Executor background;
  private final Set<String> provenByDeclaring = ConcurrentHashMap.newKeySet();
  private CompletableFuture<Map<String, Rejections>> listing =
      CompletableFuture.completedFuture(Map.of());
  private boolean outdated = true;
  private long listedAt;

  ReturnRoutes(String virtualHost, @Nullable ManagementApi management, Executor background) {
    this.virtualHost = virtualHost;
    this.management = management;
    this.background = background;
  }

  /**
   * Looks at a queue that has become a target's. AMQP shows neither arguments nor policies, but the
   * broker accepts a second declaration only with the same arguments.
   */
  void examine(Topology topology, String queue) throws IOException {
    provenByDeclaring.remove(queue);
    if (management == null) {
      for (Map<String, Object> arguments :
          List.of(QueueArguments.TARGET, QueueArguments.CLASSIC_TARGET)) {
        if (!provenByDeclaring.contains(queue) && topology.hasArguments(queue, arguments)) {
          provenByDeclaring.add(queue);
        }
      }
    }
    synchronized (this) {
      outdated = true;
    }
  }

  void keepOnly(Set<String> queues) {
    provenByDeclaring.retainAll(queues);
  }

  Rejections of(String queue) {
    if (management == null) {
      return provenByDeclaring.contains(queue) ? Rejections.RETURNED : Rejections.UNKNOWN;
    }
    return listing(management).join().getOrDefault(queue, Rejections.UNKNOWN);
  }

  /** One call to the management API serves all subscriptions and callers for a few seconds. */
  private synchronized CompletableFuture<Map<String, Rejections>> listing(ManagementApi api) {
    if (outdated || System.nanoTime() - listedAt > FRESH.toNanos()) {
      outdated = false;
      listedAt = System.nanoTime();
      listing =
          CompletableFuture.supplyAsync(() -> list(api), background)
              .completeOnTimeout(Map.of(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }
    return listing;
  }

  private Map<String, Rejections> list(ManagementApi api) {
    Map<String, Rejections> found = new HashMap<>();
    try {
      api.queues(virtualHost).forEach(queue -> found.put(queue.path("name").asText(), read(queue)));
    } catch (IOException e) {
      log.debug("Cannot list the queues of {}", virtualHost, e);
    }
    return found;
  }

  /** An argument wins over a policy. A new queue's policy shows only with its first statistics. */
  private static Rejections read(JsonNode queue) {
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
