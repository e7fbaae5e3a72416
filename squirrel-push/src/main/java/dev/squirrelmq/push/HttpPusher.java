package dev.squirrelmq.push;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Pusher;
import dev.squirrelmq.engine.spi.connector.Target;
import io.vertx.core.Vertx;
import io.vertx.core.net.TrustOptions;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Pushes over HTTP/1.1, with Vert.x's client. */
public final class HttpPusher implements Pusher {
  private static final Duration CLEAN_UP_INTERVAL = Duration.ofSeconds(5);

  /**
   * What a test may set.
   *
   * @param connections the most that the node keeps open
   * @param longestWait how long a push waits for a connection, before the engine gets it back
   * @param lifetime how long a connection takes new pushes
   * @param trust null for the JVM's trust store
   */
  record Tuning(
      int connections,
      Duration longestWait,
      Duration lifetime,
      HostResolver.Lookup lookup,
      @Nullable TrustOptions trust) {}

  private final IdleConnections idle = new IdleConnections();
  private final HostClient.Shared shared;
  private final Owners owners;

  /** Verifies {@code https} receivers against the JVM's trust store. */
  public HttpPusher(Vertx vertx) {
    this(
        vertx,
        new Tuning(
            ConnectionLimits.forThisProcess(),
            Duration.ofSeconds(5),
            Duration.ofSeconds(30),
            InetAddress::getAllByName,
            null));
  }

  HttpPusher(Vertx vertx, Tuning tuning) {
    ConnectionLimits limits = new ConnectionLimits(tuning.connections());
    Dialer dialer = new Dialer(vertx, tuning.trust(), tuning.lifetime());
    shared = new HostClient.Shared(limits, idle, dialer, tuning.longestWait());
    owners = new Owners(vertx, tuning.lookup());
    vertx.setPeriodic(CLEAN_UP_INTERVAL.toMillis(), id -> idle.closeIf(PushConnection::isExpired));
  }

  @Override
  public void check(TargetSettings.Http target, boolean privateAddresses) {
    PushUrl url = PushUrl.parse(target.url());
    if (url.literal() != null) {
      AddressGuard.check(url.literal(), privateAddresses);
    }
    if (url.hasCredentials()) {
      throw new SquirrelException.Invalid(
          "target.url must hold no user name or password: put an Authorization header in"
              + " target.headers, where it is masked");
    }
    TargetHeaders.check(target);
  }

  @Override
  public Target open(Endpoint endpoint) {
    try {
      check(endpoint.target(), endpoint.privateAddresses());
    } catch (SquirrelException refusal) {
      return new Unusable(refusal.detail());
    }
    PushUrl url = PushUrl.parse(endpoint.target().url());
    Owner owner = owners.join(endpoint);
    return new PushTarget(
        endpoint.target(),
        new PushRequests(endpoint, url),
        client(endpoint, owner, url),
        owner.failures(),
        () -> {
          if (owners.leave(endpoint)) {
            idle.closeIf(connection -> connection.key().owner() == owner);
          }
        });
  }

  private HostClient client(Endpoint endpoint, Owner owner, PushUrl url) {
    PushConnection.Key key =
        new PushConnection.Key(
            owner,
            endpoint.privateAddresses(),
            url.secure(),
            url.authority(),
            endpoint.target().timeout(),
            owner.loopFor(url));
    List<String> sharePath =
        List.of(
            endpoint.app(),
            Long.toString(endpoint.ownerId()),
            url.authority(),
            endpoint.subscription());
    return new HostClient(shared, key, url, sharePath);
  }

  /** A target that was saved under other rules, such as an {@code lb://} URL from merged mode. */
  private record Unusable(String reason) implements Target {
    @Override
    public CompletionStage<Outcome> send(Delivery delivery) {
      return CompletableFuture.completedFuture(new Outcome.Failed(Outcome.Kind.DOWN, reason));
    }

    @Override
    public void close() {}
  }
}
