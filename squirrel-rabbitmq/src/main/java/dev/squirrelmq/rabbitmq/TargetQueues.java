package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.AMQP;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the queues of one app's targets declared, and has messages sent again when a queue was
 * lost.
 */
final class TargetQueues {
  private static final Logger log = LoggerFactory.getLogger(TargetQueues.class);
  private static final long RESEND_SECONDS = 60;

  /** Within this time every node has stored its hand-offs to a queue that was lost. */
  private static final Duration STRAGGLING = Duration.ofMinutes(2);

  private final String app;
  private final ConnectorHost host;
  private final ReturnRoutes returnRoutes;
  private final Map<String, Long> lostAt = new HashMap<>();
  private final Set<String> ready = ConcurrentHashMap.newKeySet();
  private final Set<String> withoutExchange = ConcurrentHashMap.newKeySet();
  private final Map<String, String> refusals = new ConcurrentHashMap<>();

  TargetQueues(String app, ConnectorHost host, ReturnRoutes returnRoutes) {
    this.app = app;
    this.host = host;
    this.returnRoutes = returnRoutes;
  }

  /** The outcome of a send to a queue that cannot take one now; null if it can. */
  @Nullable Outcome obstacle(String queue) {
    if (ready.contains(queue)) {
      return null;
    }
    String refusal = refusals.get(queue);
    return refusal == null
        ? new Outcome.Unavailable("the queue " + Rules.quote(queue) + " is being declared")
        : new Outcome.Failed(Outcome.Kind.REFUSED, "RabbitMQ will not declare it: " + refusal);
  }

  /** Whether a queue can be reached only through the default exchange. */
  boolean lacksExchange(String queue) {
    return withoutExchange.contains(queue);
  }

  void missing(String queue) {
    ready.remove(queue);
  }

  void forgetAll() {
    ready.clear();
  }

  /**
   * Declares what is missing.
   *
   * @param inspect whether to look also at queues known to exist, if deliveries may be waiting in
   *     them for a receipt: no publish need ever come to show that such a queue is gone
   */
  void arrange(Topology topology, Map<String, TargetSettings.Amqp> targets, boolean inspect)
      throws IOException {
    Map<String, List<String>> awaitingReceipts = new HashMap<>();
    targets.forEach(
        (subscription, target) -> {
          if (target.queue() != null) {
            List<String> names =
                awaitingReceipts.computeIfAbsent(target.queue(), queue -> new ArrayList<>());
            if (target.receipts()) {
              names.add(subscription);
            }
          }
        });
    ready.retainAll(awaitingReceipts.keySet());
    withoutExchange.retainAll(awaitingReceipts.keySet());
    returnRoutes.keepOnly(awaitingReceipts.keySet());
    lostAt.keySet().retainAll(awaitingReceipts.keySet());
    refusals.keySet().retainAll(awaitingReceipts.keySet());
    for (Map.Entry<String, List<String>> queue : awaitingReceipts.entrySet()) {
      if (!ready.contains(queue.getKey()) || (inspect && !queue.getValue().isEmpty())) {
        arrange(topology, queue.getKey(), queue.getValue());
      }
    }
  }

  private void arrange(Topology topology, String queue, List<String> subscriptions)
      throws IOException {
    try {
      if (!topology.hasQueue(queue)) {
        missing(queue);
        // In this order, a node that dies in between leaves the missing queue as a reminder.
        if (!resend(subscriptions, Duration.ZERO)) {
          return;
        }
        lostAt.put(queue, System.nanoTime());
        topology.ensureQueue(queue, QueueArguments.TARGET);
      } else {
        resendStragglers(queue, subscriptions);
      }
      if (!ready.contains(queue)) {
        returnRoutes.examine(topology, queue);
        if (!BrokerNames.isListenerQueue(queue)) {
          arrangeExchange(topology, queue);
        }
      }
      ready.add(queue);
      refusals.remove(queue);
    } catch (IOException e) {
      if (!CloseReasons.isRefusal(e)) {
        throw e;
      }
      // "Not found" to a declaration means that the queue's cluster node is down for now.
      if (CloseReasons.code(e) != AMQP.NOT_FOUND
          && refusals.put(queue, CloseReasons.text(e)) == null) {
        log.warn("RabbitMQ will not declare a queue for the app {}: {}", app, CloseReasons.text(e));
      }
    }
  }

  private void arrangeExchange(Topology topology, String queue) throws IOException {
    try {
      topology.ensureExchangeOf(queue);
      withoutExchange.remove(queue);
    } catch (IOException e) {
      if (!CloseReasons.isRefusal(e) || CloseReasons.code(e) == AMQP.NOT_FOUND) {
        throw e;
      }
      if (withoutExchange.add(queue)) {
        log.warn(
            "Consumers of the queue {} will see its name as the routing key, since Squirrel cannot bind it: {}",
            Rules.quote(queue),
            CloseReasons.text(e));
      }
    }
  }

  /** The subscription's owner may store a hand-off only after this node has made the queue anew. */
  private void resendStragglers(String queue, List<String> subscriptions) {
    Long lost = lostAt.get(queue);
    if (lost != null) {
      Duration since = Duration.ofNanos(System.nanoTime() - lost);
      if (resend(subscriptions, since) && since.compareTo(STRAGGLING) > 0) {
        lostAt.remove(queue);
      }
    }
  }

  private boolean resend(List<String> subscriptions, Duration age) {
    try {
      for (String subscription : subscriptions) {
        Futures.await(
            host.resend(app, subscription, age).orTimeout(RESEND_SECONDS, TimeUnit.SECONDS));
      }
      return true;
    } catch (SquirrelException | CompletionException e) {
      log.debug("Cannot resend for the app {} yet", app, e);
      return false;
    }
  }
}
