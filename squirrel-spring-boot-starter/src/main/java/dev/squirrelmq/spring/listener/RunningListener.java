package dev.squirrelmq.spring.listener;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Inlet;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.client.listener.Listener;
import dev.squirrelmq.spring.setup.NodeConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One listener's loop, with the queue that feeds it if there is one. */
final class RunningListener {
  private static final Logger log = LoggerFactory.getLogger(RunningListener.class);

  /** A broker's credit cannot follow the method's speed, as pulls do. */
  private static final int QUEUE_PREFETCH = 16;

  private final SubscriptionDeclarer.Entry entry;
  private final ListenerInvoker call;
  private final NodeConnection connection;
  private final @Nullable BrokerQueues queues;
  private final Duration shutdownTimeout;
  private @Nullable Listener loop;
  private BrokerQueues.@Nullable Feed feed;
  private boolean stopped;

  RunningListener(
      SubscriptionDeclarer.Entry entry,
      ListenerInvoker call,
      NodeConnection connection,
      @Nullable BrokerQueues queues,
      Duration shutdownTimeout) {
    this.entry = entry;
    this.call = call;
    this.connection = connection;
    this.queues = queues;
    this.shutdownTimeout = shutdownTimeout;
    try {
      describe(connection.squirrel().inlet(subscription()));
    } catch (SquirrelException.Invalid e) {
      throw entry.method().wrong(e.detail());
    }
  }

  String subscription() {
    return entry.declaration().subscription();
  }

  void startOnceDeclared() {
    var unused = entry.declared().thenAccept(this::start);
  }

  /** Why the listener gets no messages; empty while all is well. */
  synchronized Optional<Throwable> failure() {
    if (loop != null) {
      return loop.failure();
    }
    Throwable waiting =
        new SquirrelException.Unavailable("unreachable", "its subscription is not declared", null);
    return Optional.of(
        entry
            .declared()
            .handle((declared, refusal) -> requireNonNullElse(refusal, waiting))
            .getNow(waiting));
  }

  /** Takes no more messages, and releases the prefetched messages. */
  synchronized void stop() {
    stopped = true;
    if (feed != null) {
      feed.stop();
    }
    if (loop != null) {
      loop.stop();
    }
  }

  /** After a stop: waits for the calls that are running. */
  void finish() {
    if (loop == null) {
      return;
    }
    loop.close();
    if (feed != null) {
      feed.close();
    }
    if (entry.declaration().isBroadcast()) {
      try {
        connection.withoutRetries().subscriptions().delete(subscription(), true, null);
      } catch (SquirrelException e) {
        log.debug("The subscription {} is left to expire: {}", subscription(), e.detail());
      }
    }
  }

  /** Follows the target that the subscription really has, which an operator may have chosen. */
  private synchronized void start(Subscription declared) {
    if (stopped) {
      return;
    }
    ListenerDefinition wanted = entry.declaration();
    Inlet inlet = connection.squirrel().inlet(subscription());
    if (queues != null
        && declared.settings().target() instanceof TargetSettings.Amqp target
        && target.queue() != null) {
      int prefetch = requireNonNullElse(wanted.prefetch(), QUEUE_PREFETCH);
      feed = queues.open(target.queue(), inlet, wanted.mostCalls() + prefetch);
      loop = describe(feed).prefetch(prefetch).start(call);
    } else {
      loop = describe(inlet).start(call);
    }
  }

  private Listener.Builder describe(Inlet inlet) {
    ListenerDefinition wanted = entry.declaration();
    Listener.Builder builder =
        Listener.builder(inlet, connection.squirrel().codec(), subscription())
            .concurrency(wanted.concurrency())
            .lease(wanted.lease())
            .manualAck(call.isManual())
            .shutdownTimeout(shutdownTimeout);
    Stream.of(entry.method().annotation().doNotRetry()).forEach(builder::doNotRetry);
    if (wanted.prefetch() != null) {
      builder.prefetch(wanted.prefetch());
    }
    // A broadcast's subscription may expire. Any other subscription was deleted by an operator, and
    // must stay deleted.
    if (wanted.isBroadcast()) {
      builder.whenMissing(
          () ->
              connection
                  .withoutRetries()
                  .subscriptions()
                  .declare(subscription(), wanted.settings()));
    }
    return builder;
  }
}
