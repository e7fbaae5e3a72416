package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Original;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** RabbitMQ behind the plug-in point: one {@link VirtualHost} for each app. */
final class RabbitBroker implements Connector {
  private static final Set<String> TYPES = Set.of("amqp");
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int PASSWORD_BYTES = 24;

  private final BrokerClient brokerClient;
  private final BrokerNames names;
  private final @Nullable ManagementApi management;
  private final @Nullable OrphanCleaner cleaner;
  private final ConnectorHost host;
  private final Map<String, VirtualHost> virtualHosts = new ConcurrentHashMap<>();
  private Map<String, AppLayout> layouts = Map.of();
  private boolean started;
  private boolean stopping;

  RabbitBroker(
      BrokerClient brokerClient,
      BrokerNames names,
      @Nullable ManagementApi management,
      ConnectorHost host) {
    this.brokerClient = brokerClient;
    this.names = names;
    this.management = management;
    this.cleaner = management == null ? null : new OrphanCleaner(management);
    this.host = host;
  }

  @Override
  public Set<String> targetTypes() {
    return TYPES;
  }

  @Override
  public Set<String> sourceTypes() {
    return TYPES;
  }

  @Override
  public synchronized void arrange(List<AppLayout> apps) {
    if (stopping) {
      return;
    }
    Map<String, AppLayout> previous = layouts;
    layouts = apps.stream().collect(Collectors.toMap(AppLayout::app, layout -> layout));
    previous.keySet().stream().filter(app -> !layouts.containsKey(app)).forEach(this::leave);
    apps.stream().filter(layout -> !layout.equals(previous.get(layout.app()))).forEach(this::serve);
    if (cleaner != null) {
      cleaner.keepKeys(
          apps.stream().flatMap(app -> app.ownerKeyIds().stream()).collect(Collectors.toSet()));
      if (!started) {
        cleaner.start();
      }
    }
    started = true;
  }

  @Override
  public void check(String app, TargetSettings settings) {
    TargetSettings.Amqp target = (TargetSettings.Amqp) settings;
    String exchange = target.exchange();
    String queue = target.queue();
    if (exchange != null && BrokerNames.isOwnExchange(exchange)) {
      throw Rules.broken("target.exchange", exchange, "leads back into Squirrel");
    }
    if (queue != null
        && (queue.equals(BrokerNames.INVALID_QUEUE) || BrokerNames.isReadBySquirrel(queue))) {
      throw Rules.broken("target.queue", queue, "is one of Squirrel's own queues");
    }
    if (queue != null && queue.startsWith("amq.") && !queue.startsWith("amq.gen-")) {
      throw Rules.broken(
          "target.queue", queue, "must not start with amq., which RabbitMQ reserves");
    }
    requireVirtualHost(app);
  }

  @Override
  public void check(String app, Source.Settings settings) {
    Source.Amqp source = (Source.Amqp) settings;
    if (BrokerNames.isOwnExchange(source.exchange())) {
      throw Rules.broken("exchange", source.exchange(), "is read by Squirrel already");
    }
    if (BrokerNames.isExchangeOfQueue(source.exchange())) {
      throw Rules.broken("exchange", source.exchange(), "carries Squirrel's own deliveries");
    }
    source.keys().forEach(RoutingKeys::checkBindable);
    requireVirtualHost(app);
    VirtualHost virtualHost = virtualHosts.get(app);
    if (virtualHost != null && virtualHost.lacksExchange(source.exchange())) {
      throw Rules.broken(
          "exchange",
          source.exchange(),
          "does not exist in the virtual host " + Rules.quote(virtualHost.name()));
    }
    String harm = virtualHost == null ? null : virtualHost.harmOf(source);
    if (harm != null) {
      throw Rules.broken("exchange", source.exchange(), harm);
    }
  }

  @Override
  public Optional<Subscription.Rejections> rejections(String app, TargetSettings target) {
    String queue = ((TargetSettings.Amqp) target).queue();
    if (queue == null) {
      return Optional.empty();
    }
    VirtualHost virtualHost = virtualHosts.get(app);
    return Optional.of(
        virtualHost == null || !virtualHost.isConnected()
            ? Subscription.Rejections.UNKNOWN
            : virtualHost.rejections(queue));
  }

  @Override
  public Optional<String> leftoverBinding(String app, SubscriptionSettings subscription) {
    String queue = ((TargetSettings.Amqp) subscription.target()).queue();
    VirtualHost virtualHost = virtualHosts.get(app);
    return queue == null || virtualHost == null || !virtualHost.isConnected()
        ? Optional.empty()
        : virtualHost.leftoverBinding(queue, subscription);
  }

  @Override
  public void awaitArranged(String app) {
    VirtualHost virtualHost = virtualHosts.get(app);
    if (virtualHost != null) {
      virtualHost.awaitArranged();
    }
    if (cleaner != null) {
      cleaner.awaitTidy();
    }
  }

  @Override
  public Target open(Endpoint endpoint) {
    // Channels belong to the virtual host, so a target holds nothing that needs closing.
    return deliveries -> deliveries.stream().map(outbound -> send(endpoint, outbound)).toList();
  }

  @Override
  public Optional<String> credentials(String app, long keyId) {
    if (management == null) {
      throw needsManagement("AMQP credentials are made through RabbitMQ's management API");
    }
    awaitArranged(app);
    VirtualHost virtualHost = virtualHosts.get(app);
    if (virtualHost == null || !virtualHost.isConnected()) {
      throw new SquirrelException.Unavailable("broker-away", "RabbitMQ is away", null);
    }
    byte[] random = new byte[PASSWORD_BYTES];
    RANDOM.nextBytes(random);
    String password = HexFormat.of().formatHex(random);
    try {
      management.putUser(keyId, password, virtualHost.name());
    } catch (IOException e) {
      throw new SquirrelException.Unavailable("broker-away", CloseReasons.text(e), e);
    }
    return Optional.of(brokerClient.url().uriFor(names.user(keyId), password, virtualHost.name()));
  }

  @Override
  public boolean connected() {
    VirtualHost virtualHost = virtualHosts.get(BrokerNames.DEFAULT_APP);
    return virtualHost != null && virtualHost.isConnected() && virtualHost.isReading();
  }

  @Override
  public void stopIntake() {
    synchronized (this) {
      stopping = true;
    }
    forAll(VirtualHost::stopIntake);
  }

  @Override
  public void close() {
    stopIntake();
    if (cleaner != null) {
      cleaner.stop();
    }
    forAll(this::closeInBackground);
    virtualHosts.clear();
    brokerClient.close();
  }

  private CompletionStage<Outcome> send(Endpoint endpoint, Outbound outbound) {
    VirtualHost virtualHost = virtualHosts.get(endpoint.app());
    if (virtualHost == null) {
      return CompletableFuture.completedFuture(new Outcome.Unavailable("waiting for RabbitMQ"));
    }
    try {
      return virtualHost.send(message(endpoint, outbound));
    } catch (RuntimeException e) {
      // The other deliveries of the list must not fail with this one.
      return CompletableFuture.failedFuture(e);
    }
  }

  private OutboundMessage message(Endpoint endpoint, Outbound outbound) {
    TargetSettings.Amqp target = endpoint.target(TargetSettings.Amqp.class);
    Original original = outbound.original();
    return original != null
            && original.form().format().equals(OriginalForm.FORMAT)
            && !BrokerNames.isListenerQueue(target.queue())
        ? OutboundMessage.delivery(
            endpoint.subscription(),
            target,
            outbound.delivery(),
            original,
            brokerClient.url().user())
        : OutboundMessage.delivery(endpoint.subscription(), target, outbound.delivery());
  }

  private void serve(AppLayout layout) {
    VirtualHost known = virtualHosts.get(layout.app());
    if (known != null) {
      known.want(layout);
      return;
    }
    VirtualHost added = new VirtualHost(layout.app(), brokerClient, names, management, host);
    if (cleaner != null) {
      cleaner.keepVirtualHost(added.name());
    }
    added.want(layout);
    added.start();
    virtualHosts.put(layout.app(), added);
  }

  private void leave(String app) {
    VirtualHost gone = requireNonNull(virtualHosts.remove(app));
    CompletableFuture<Void> left = closeInBackground(gone);
    if (cleaner != null && !app.equals(BrokerNames.DEFAULT_APP)) {
      cleaner.removeVirtualHost(gone.name(), left);
    }
  }

  private CompletableFuture<Void> closeInBackground(VirtualHost virtualHost) {
    return CompletableFuture.runAsync(virtualHost::close, brokerClient::runInBackground);
  }

  /** Starts the action on every virtual host before it waits for any of them. */
  private void forAll(Function<VirtualHost, CompletableFuture<Void>> action) {
    virtualHosts.values().stream().map(action).toList().forEach(CompletableFuture::join);
  }

  private void requireVirtualHost(String app) {
    VirtualHost virtualHost = virtualHosts.get(app);
    if (virtualHost != null && !virtualHost.isConnected()) {
      virtualHost.awaitArranged();
      if (virtualHost.isMissing()) {
        throw needsManagement(
            "RabbitMQ has no virtual host " + virtualHost.name() + " that Squirrel may enter");
      }
    }
  }

  private static SquirrelException needsManagement(String why) {
    return new SquirrelException.Conflict(
        "no-management-url", why + ": set squirrel.rabbitmq.management-url");
  }
}
