package dev.squirrelmq.spring.actuator;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Paging;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.client.jdbc.DatabaseException;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.spring.listener.ListenerRegistry;
import dev.squirrelmq.spring.setup.NodeConnection;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.ObjectProvider;

/**
 * Whether Squirrel answers, the listeners get their messages, and what waits in the outbox.
 *
 * <p>An outage is shown but leaves the service up: the outbox bridges it, and a load balancer would
 * otherwise remove every instance at once. Parked rows fail no probe either.
 */
final class HealthCheck {
  /** A probe that times out fails too, and Kubernetes waits one second by default. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final NodeConnection connection;
  private final ObjectProvider<ListenerRegistry> listeners;
  private final ObjectProvider<Outbox> outboxes;
  private CompletableFuture<Optional<Throwable>> ping =
      CompletableFuture.completedFuture(Optional.empty());

  HealthCheck(
      NodeConnection connection,
      ObjectProvider<ListenerRegistry> listeners,
      ObjectProvider<Outbox> outboxes) {
    this.connection = connection;
    this.listeners = listeners;
    this.outboxes = outboxes;
  }

  record Result(String status, Map<String, Object> details) {}

  Result run() {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("mode", connection.mode());
    if (connection.mode().equals(NodeConnection.DISABLED)) {
      return new Result("UP", details);
    }
    Optional<Throwable> failure = askSquirrel();
    boolean down = failure.filter(HealthCheck::isRefusal).isPresent();
    details.put("reachable", failure.isEmpty() || down);
    failure.ifPresent(why -> details.put("error", String.valueOf(why.getMessage())));

    ListenerRegistry running = listeners.getIfAvailable();
    Map<String, Throwable> failures = running == null ? Map.of() : running.failures();
    if (!failures.isEmpty()) {
      down |= failures.values().stream().anyMatch(HealthCheck::isRefusal);
      Map<String, String> reasons = new TreeMap<>();
      failures.forEach((name, why) -> reasons.put(name, String.valueOf(why.getMessage())));
      details.put("listeners", reasons);
    }

    Outbox outbox = outboxes.getIfAvailable();
    if (outbox != null) {
      try {
        Outbox.Status status = outbox.status();
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("waiting", status.waiting());
        figures.put("parked", status.parked());
        // The service stays up, because one tenant's failed database must not affect other tenants.
        if (!outbox.unreachable().isEmpty()) {
          figures.put("unreachable", outbox.unreachable());
        }
        details.put("outbox", figures);
      } catch (DatabaseException e) {
        down = true;
        details.put("outbox", String.valueOf(e.getMessage()));
      }
    }
    return new Result(down ? "DOWN" : "UP", details);
  }

  /** Whether Squirrel has refused the service's configuration, which waiting will not fix. */
  private static boolean isRefusal(Throwable failure) {
    return failure instanceof SquirrelException refusal
        && refusal.retryAfter() == null
        && !refusal.code().equals(SquirrelClient.UNEXPECTED_REPLY);
  }

  private Optional<Throwable> askSquirrel() {
    Throwable silence =
        new SquirrelException.Unavailable(
            "no-answer", "no answer from Squirrel within " + PATIENCE.toMillis() + " ms", null);
    return sharedPing()
        .copy()
        .completeOnTimeout(Optional.of(silence), PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private synchronized CompletableFuture<Optional<Throwable>> sharedPing() {
    if (ping.isDone()) {
      // A token may be checked from memory, but this call needs the store.
      ping =
          CompletableFuture.runAsync(
                  () -> connection.withoutRetries().subscriptions().list(new Paging(1, null)),
                  task -> DaemonThreads.start("squirrel-health", task))
              .handle((answer, failure) -> Optional.ofNullable(failure).map(Futures::cause));
    }
    return ping;
  }
}
