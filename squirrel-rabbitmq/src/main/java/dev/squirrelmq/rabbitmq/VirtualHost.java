package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One app's share of the broker. A thread connects and works towards the app's layout, round after
 * round, so the first start, an outage and a deleted queue are all the same case.
 */
final class VirtualHost {
  private static final Logger log = LoggerFactory.getLogger(VirtualHost.class);
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
  private static final Duration INSPECTION_PAUSE = Duration.ofSeconds(5);
  private static final Duration NO_ACCESS_PAUSE = Duration.ofSeconds(60);
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration PATIENCE_AT_FIRST = Duration.ofSeconds(30);
  private static final Duration PATIENCE_WHILE_AWAY = Duration.ofSeconds(2);

  private final String app;
  private final String name;
  private final BrokerClient brokerClient;
  private final @Nullable ManagementApi provisioner;
  private final ReconcileLoop rounds;
  private final ConfirmingPublisher publisher;
  private final TargetQueues queues;
  private final InboundQueues inboundQueues;
  private final ReturnRoutes returnRoutes;
  private final AlternateExchanges alternates;
  private final @Nullable LeftoverBindings leftovers;
  private final Set<Source.Amqp> examinedSources = ConcurrentHashMap.newKeySet();
  private volatile Map<String, Source.Amqp> sources = Map.of();
  private volatile Map<String, TargetSettings.Amqp> targets = Map.of();
  private volatile @Nullable Topology topology;
  private volatile @Nullable String trouble;
  private volatile boolean missing;
  private volatile boolean arranged;
  private long inspectedAt;

  VirtualHost(
      String app,
      BrokerClient brokerClient,
      BrokerNames names,
      @Nullable ManagementApi management,
      ConnectorHost host) {
    this.app = app;
    this.brokerClient = brokerClient;
    this.name = isDefault() ? brokerClient.url().virtualHost() : BrokerNames.virtualHost(app);
    this.provisioner = isDefault() ? null : management;
    this.rounds = new ReconcileLoop(app, this::round);
    this.publisher = new ConfirmingPublisher(brokerClient, name);
    this.returnRoutes = new ReturnRoutes(name, management, brokerClient::runInBackground);
    this.alternates = new AlternateExchanges(name, management);
    this.leftovers =
        management == null
            ? null
            : new LeftoverBindings(name, management, brokerClient::runInBackground);
    this.queues = new TargetQueues(app, host, returnRoutes);
    this.inboundQueues =
        new InboundQueues(
            brokerClient,
            name,
            names,
            new InboundHandler(app, host, publisher),
            this::consumerLost);
  }

  String name() {
    return name;
  }

  void start() {
    rounds.start();
  }

  void want(Connector.AppLayout layout) {
    targets = layout.targets(TargetSettings.Amqp.class);
    sources = layout.sources(Source.Amqp.class);
    inboundQueues.want(sources, layout.formerSources());
    rounds.wake();
  }

  void awaitArranged() {
    Duration patience = arranged ? PATIENCE : PATIENCE_AT_FIRST;
    rounds.awaitRound(trouble == null ? patience : PATIENCE_WHILE_AWAY);
  }

  /** Whether it is connected, with its exchanges and queues in place. */
  boolean isConnected() {
    Topology current = topology;
    return arranged && current != null && current.link().isOpen();
  }

  boolean isReading() {
    return inboundQueues.isReading();
  }

  /** Whether the broker has no such virtual host for Squirrel, and Squirrel cannot make it. */
  boolean isMissing() {
    return missing;
  }

  /** Whether the broker says that there is no such exchange. While it is away, it does not. */
  boolean lacksExchange(String exchange) {
    Topology current = topology;
    try {
      return current != null && !current.hasExchange(exchange);
    } catch (IOException | ShutdownSignalException e) {
      return false;
    }
  }

  /** Why a new source would take messages from an alternate exchange; null if not, or not known. */
  @Nullable String harmOf(Source.Amqp source) {
    return harmOf(source, sources.values());
  }

  Subscription.Rejections rejections(String queue) {
    return returnRoutes.of(queue);
  }

  Optional<String> leftoverBinding(String queue, SubscriptionSettings subscription) {
    return leftovers == null
        ? Optional.empty()
        : leftovers.find(queue, subscription, sources.values());
  }

  CompletionStage<Outcome> send(OutboundMessage message) {
    String queue = message.to().queue();
    Outcome obstacle;
    if (!isConnected()) {
      obstacle = unavailable(requireNonNullElse(trouble, "connecting"));
    } else {
      obstacle = queue == null ? null : queues.obstacle(queue);
    }
    if (obstacle != null) {
      return CompletableFuture.completedFuture(obstacle);
    }
    OutboundMessage.Destination destination = message.to();
    return publisher
        .publish(queue != null && queues.lacksExchange(queue) ? message.straightTo(queue) : message)
        .thenApply(result -> outcome(destination, result));
  }

  CompletableFuture<Void> stopIntake() {
    return inboundQueues.stop();
  }

  /** Blocks for a few seconds at most. */
  void close() {
    rounds.stop();
    inboundQueues.stop().join();
    publisher.close();
    disconnect();
    rounds.awaitStop();
    disconnect();
  }

  /** A failed round also closes its consumers. Their loss must not start the next round early. */
  private void consumerLost() {
    if (trouble == null) {
      rounds.wake();
    }
  }

  private boolean isDefault() {
    return app.equals(BrokerNames.DEFAULT_APP);
  }

  private Outcome outcome(OutboundMessage.Destination destination, Confirmation result) {
    if (result instanceof Confirmation.Confirmed) {
      return new Outcome.HandedOff();
    } else if (result instanceof Confirmation.Unknown unknown) {
      return unavailable(unknown.reason());
    } else if (result instanceof Confirmation.Refused refused) {
      return refused("RabbitMQ refused the message: " + refused.reason());
    } else if (result instanceof Confirmation.HeadersTooLarge tooLarge) {
      return refused("RabbitMQ cannot take the message: " + tooLarge.reason());
    } else if (destination.queue() == null && result instanceof Confirmation.NoExchange missed) {
      return refused("RabbitMQ refused the message: " + missed.reason());
    } else if (destination.queue() == null) {
      return refused(
          "RabbitMQ returned the message (NO_ROUTE): no binding of the exchange "
              + Rules.quote(destination.exchange())
              + " matches its topic");
    }
    queues.missing(destination.queue());
    rounds.wake();
    return unavailable("the queue " + Rules.quote(destination.queue()) + " was deleted");
  }

  private static Outcome refused(String error) {
    return new Outcome.Failed(Outcome.Kind.REFUSED, error);
  }

  private static Outcome unavailable(String reason) {
    return new Outcome.Unavailable("waiting for RabbitMQ: " + reason);
  }

  private Duration round() {
    try {
      Topology current = topology;
      if (current == null || !current.link().isOpen()) {
        current = connect();
      }
      boolean inspect = !arranged || System.nanoTime() - inspectedAt >= INSPECTION_PAUSE.toNanos();
      if (inspect) {
        inspectedAt = System.nanoTime();
      }
      inboundQueues.arrange(current, inspect);
      queues.arrange(current, targets, inspect);
      arranged = true;
      examineSources();
      report(null);
      return inboundQueues.isSettled() ? INSPECTION_PAUSE : RETRY_PAUSE;
    } catch (IOException | RuntimeException e) {
      log.debug("A round for the app {} failed", app, e);
      missing = CloseReasons.code(e) == AMQP.NOT_ALLOWED && !isDefault() && provisioner == null;
      report(CloseReasons.text(e));
      disconnect();
      return missing && targets.isEmpty() ? NO_ACCESS_PAUSE : RETRY_PAUSE;
    }
  }

  /** A source may be older than the check when it is saved, or saved while the broker was away. */
  private void examineSources() {
    Map<String, Source.Amqp> current = sources;
    examinedSources.retainAll(current.values());
    Map<String, Source.Amqp> fresh = new TreeMap<>(current);
    fresh.values().removeIf(source -> !examinedSources.add(source));
    if (!fresh.isEmpty()) {
      brokerClient.runInBackground(() -> fresh.forEach(this::warnOfHarm));
    }
  }

  private void warnOfHarm(String sourceName, Source.Amqp source) {
    String harm = harmOf(source, List.of());
    if (harm != null) {
      log.warn("The exchange of the source {} in the app {} {}", sourceName, app, harm);
    }
  }

  private @Nullable String harmOf(Source.Amqp source, Collection<Source.Amqp> existing) {
    Topology current = topology;
    try {
      return current == null || !current.link().isOpen()
          ? null
          : alternates.harm(current, source, existing);
    } catch (IOException | ShutdownSignalException e) {
      return null;
    }
  }

  private Topology connect() throws IOException {
    arranged = false;
    queues.forgetAll();
    BrokerConnection link;
    try {
      link = brokerClient.connect(name, "control");
    } catch (IOException e) {
      if (provisioner == null || CloseReasons.code(e) != AMQP.NOT_ALLOWED) {
        throw e;
      }
      provisioner.provision(name);
      link = brokerClient.connect(name, "control");
    }
    missing = false;
    Topology connected = new Topology(link);
    topology = connected;
    return connected;
  }

  private void disconnect() {
    inboundQueues.disconnect();
    Topology current = topology;
    if (current != null) {
      current.link().close();
    }
  }

  /** Logs changes only, so that a long outage makes two lines. */
  private void report(@Nullable String now) {
    if (rounds.isStopped() || Objects.equals(now, trouble)) {
      return;
    }
    trouble = now;
    if (now == null) {
      log.info("RabbitMQ at {} serves the app {}", brokerClient.url(), app);
    } else if (missing) {
      log.info("The app {} has no AMQP, for want of the virtual host {}", app, name);
    } else {
      log.warn("Waiting for RabbitMQ at {} to serve the app {}: {}", brokerClient.url(), app, now);
    }
  }
}
