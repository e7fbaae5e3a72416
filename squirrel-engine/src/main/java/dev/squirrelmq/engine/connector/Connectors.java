package dev.squirrelmq.engine.connector;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.concurrent.FairExecutor;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All connectors of a node. Each type of target or source is served by at most one of them. */
public final class Connectors implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Connectors.class);
  private static final String NO_BROKER = "embedded";

  private final Map<String, Connector> byName = new LinkedHashMap<>();
  private final Map<String, Connector> byTargetType = new HashMap<>();
  private final Map<String, Connector> bySourceType = new HashMap<>();
  private final List<String> brokerNames = new ArrayList<>();
  private final FairExecutor arranger = new FairExecutor("arranger", 1);
  private volatile CompletableFuture<Void> arranged = CompletableFuture.completedFuture(null);

  /** Adds a connector before the engine starts. It is closed with the others even if refused. */
  public void add(String name, Connector connector) {
    if (byName.putIfAbsent(name, connector) != null) {
      connector.close();
      throw new IllegalArgumentException("the connector " + name + " is named twice");
    }
    register(name, connector, connector.targetTypes(), byTargetType, "targets");
    register(name, connector, connector.sourceTypes(), bySourceType, "sources");
    if (connector.isBroker()) {
      brokerNames.add(name);
    }
  }

  /** The connectors that are told what should exist. */
  public List<Connector> withLayouts() {
    return byName.values().stream()
        .filter(connector -> connector.isBroker() || !connector.sourceTypes().isEmpty())
        .toList();
  }

  /** The names of the brokers, as {@code squirrel.mq} has them. */
  public String mq() {
    return brokerNames.isEmpty() ? NO_BROKER : String.join(",", brokerNames);
  }

  /** {@code up}, {@code down}, or {@code embedded} if there is no broker. */
  public String brokerState() {
    if (brokerNames.isEmpty()) {
      return NO_BROKER;
    }
    return allConnected() ? "up" : "down";
  }

  /** A target that no connector serves counts as a broker's, because other types are built in. */
  public boolean isBroker(TargetSettings target) {
    Connector connector = byTargetType.get(target.type());
    return connector == null ? !(target instanceof TargetSettings.Pull) : connector.isBroker();
  }

  /** Refuses a target that is malformed, not allowed or not served. It does no I/O. */
  public void validate(TargetSettings target, boolean privateAddresses) {
    if (!(target instanceof TargetSettings.Pull)) {
      require(byTargetType.get(target.type()), "a target of type " + target.type())
          .validate(target, privateAddresses);
    }
  }

  /** Refuses a target that its server can never serve. It may block briefly. */
  public void check(String app, TargetSettings target) {
    Connector connector = byTargetType.get(target.type());
    if (connector != null) {
      if (connector.isBroker()) {
        Futures.await(arranged);
      }
      connector.check(app, target);
    }
  }

  /** The same for a source. */
  public void check(String app, Source.Settings source) {
    Futures.await(arranged);
    require(bySourceType.get(source.type()), "a source of type " + source.type())
        .check(app, source);
  }

  /** A target that was saved on a node with other connectors is unavailable here. */
  public Target open(Endpoint endpoint) {
    Connector connector = byTargetType.get(endpoint.target().type());
    return connector == null
        ? new Unserved("this node has no broker for it: squirrel.mq is " + mq())
        : connector.open(endpoint);
  }

  public Subscription.@Nullable Rejections rejections(String app, TargetSettings target) {
    Connector connector = byTargetType.get(target.type());
    return connector == null ? null : connector.rejections(app, target).orElse(null);
  }

  public @Nullable String leftoverBinding(String app, SubscriptionSettings subscription) {
    Connector connector = byTargetType.get(subscription.target().type());
    return connector == null ? null : connector.leftoverBinding(app, subscription).orElse(null);
  }

  /** Makes or renews an owner key's user on the first broker that has users, and gives its URI. */
  public String credentials(String app, long keyId) {
    Futures.await(arranged);
    if (brokerNames.isEmpty()) {
      throw noBroker("amqp-credentials");
    }
    return byName.values().stream()
        .map(connector -> connector.credentials(app, keyId))
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow(() -> new SquirrelException.Invalid(mq() + " makes no credentials"));
  }

  /**
   * Refuses to delete an app while a broker that must undo it is away. Only running nodes remember
   * such work, so a restart would leave it undone for good.
   */
  public void requireCanForget(String app) {
    if (!byName.values().stream().allMatch(connector -> connector.canForget(app))) {
      throw new SquirrelException.Unavailable(
          "broker-away", "deleting an app needs the broker, which is away: try again later", null);
    }
  }

  /** Runs a task that passes layouts to the connectors: in order, and never on the writer. */
  public synchronized void arrangeInBackground(Runnable task) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    arranged = done;
    Async.handle(
        CompletableFuture.runAsync(task, next -> arranger.execute(0, next)),
        done::complete,
        failure -> {
          LOG.error("A connector did not take its layout", failure);
          done.complete(null);
        });
  }

  /** Lets a caller use at once what it has set up on a broker. */
  public void awaitArranged(String app) {
    Futures.await(arranged);
    byName.values().forEach(connector -> connector.awaitArranged(app));
  }

  public void stopIntake() {
    byName.values().forEach(Connector::stopIntake);
  }

  @Override
  public void close() {
    arranger.close();
    byName.values().forEach(Connector::close);
  }

  private void register(
      String name,
      Connector connector,
      Set<String> types,
      Map<String, Connector> byType,
      String what) {
    for (String type : types) {
      if (byType.putIfAbsent(type, connector) != null) {
        throw new IllegalArgumentException(
            name + " and another connector both serve " + what + " of type " + type);
      }
    }
  }

  private boolean allConnected() {
    return byName.values().stream().allMatch(Connector::connected);
  }

  private Connector require(@Nullable Connector connector, String what) {
    if (connector == null) {
      throw noBroker(what);
    }
    return connector;
  }

  private SquirrelException noBroker(String what) {
    String needed = brokerNames.isEmpty() ? "a broker" : "another broker";
    return new SquirrelException.Invalid(
        400, "no-broker", what + " needs " + needed + ", and squirrel.mq is " + mq());
  }

  private record Unserved(String reason) implements Target {
    @Override
    public List<CompletionStage<Outcome>> send(List<Outbound> deliveries) {
      return Collections.nCopies(
          deliveries.size(), CompletableFuture.completedFuture(new Outcome.Unavailable(reason)));
    }
  }
}
