package dev.squirrelmq.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Subscription.Rejections;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a user's plain queues the {@link AdoptedPolicy}. */
final class ReturnPolicies {
  private static final Logger log = LoggerFactory.getLogger(ReturnPolicies.class);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** With any of these, the user has decided where messages go, or that they may be dropped. */
  private static final List<String> CHOICES =
      List.of(
          "x-dead-letter-exchange",
          "x-message-ttl",
          "x-expires",
          "x-max-length",
          "x-max-length-bytes",
          "x-overflow");

  private final String virtualHost;
  private final ManagementApi management;
  private final Executor background;
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

  ReturnPolicies(String virtualHost, ManagementApi management, Executor background) {
    this.virtualHost = virtualHost;
    this.management = management;
    this.background = background;
  }

  /** Waits, so that the policy comes before the first delivery, unless the API is slow. */
  void ensure(String queue) {
    boolean keepsUp = last.isDone();
    last = last.thenRunAsync(() -> setIfPlain(queue), background);
    if (keepsUp) {
      last.copy().completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join();
    }
  }

  private void setIfPlain(String queue) {
    try {
      JsonNode found = management.queue(virtualHost, queue);
      if (isPlain(found) && ReturnRoutes.read(found) != Rejections.RETURNED && !hasPolicy(queue)) {
        String name = AdoptedNames.policy(queue);
        boolean quorum = found.path("type").asText().equals("quorum");
        management.putQueuePolicy(
            virtualHost,
            name,
            AdoptedPolicy.pattern(queue),
            AdoptedPolicy.YIELDING_PRIORITY,
            AdoptedPolicy.keys(quorum));
        log.info(
            "The queue {} now has the policy {}, which returns rejected messages to Squirrel",
            Rules.quote(queue),
            name);
      }
    } catch (IOException | RuntimeException e) {
      log.warn(
          "Cannot make sure that the queue {} returns rejected messages: {}",
          Rules.quote(queue),
          CloseReasons.text(e));
    }
  }

  /** A policy would outlast a temporary queue, and a stream has no rejections. */
  private static boolean isPlain(JsonNode queue) {
    return queue.path("durable").asBoolean()
        && !queue.path("exclusive").asBoolean()
        && !queue.path("auto_delete").asBoolean()
        && !queue.path("type").asText().equals("stream")
        && CHOICES.stream().noneMatch(queue.path("arguments")::has);
  }

  /** A new queue does not show its policy for some seconds, so the patterns are matched here. */
  private boolean hasPolicy(String queue) throws IOException {
    for (JsonNode policy : management.read("policies", virtualHost)) {
      if (policy.path("name").asText().equals(AdoptedNames.policy(queue))
          || (!policy.path("apply-to").asText().equals("exchanges")
              && AdoptedPolicy.mayMatch(policy.path("pattern").asText(), queue))) {
        return true;
      }
    }
    return false;
  }
}
