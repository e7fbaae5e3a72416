package dev.squirrelmq.push;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Pushes over HTTP/1.1, with Vert.x's client. */
public final class HttpPusher implements Connector {
  private static final Duration CLEAN_UP_INTERVAL = Duration.ofSeconds(5);

  /**
   * What a test may set.
   *
   * @param connections the most that the node keeps open
   * @param longestWait how long a push waits for a connection, before the engine gets it back
   * @param lifetime how long a connection takes new pushes
   */
  record Tuning(
      int connections, Duration longestWait, Duration lifetime, HostResolver.Lookup lookup) {}

  private final IdleConnections idle = new IdleConnections();
  private final Vertx vertx;
  private final HostClient.Shared shared;
  private final Owners owners;

  /** Without a proxy, every push goes direct. */
  public HttpPusher(Vertx vertx, @Nullable PushProxy proxy) {
    this(
        vertx,
        proxy,
        new Tuning(
            ConnectionLimits.forThisProcess(),
            Duration.ofSeconds(5),
            Duration.ofSeconds(30),
            InetAddress::getAllByName));
  }

  HttpPusher(Vertx vertx, @Nullable PushProxy proxy, Tuning tuning) {
    this.vertx = vertx;
    ConnectionLimits limits = new ConnectionLimits(tuning.connections());
    Dialer dialer = new Dialer(vertx, new RouteFinder(proxy), tuning.lifetime());
    shared = new HostClient.Shared(limits, idle, dialer, tuning.longestWait());
    owners = new Owners(vertx, tuning.lookup());
    vertx.setPeriodic(CLEAN_UP_INTERVAL.toMillis(), id -> idle.closeIf(PushConnection::isExpired));
  }

  @Override
  public Set<String> targetTypes() {
    return Set.of("http");
  }

  @Override
  public boolean isBroker() {
    return false;
  }

  @Override
  public void validate(TargetSettings target, boolean privateAddresses) {
    TargetCheck.check((TargetSettings.Http) target, privateAddresses);
  }

  @Override
  public void check(String app, TargetSettings settings) {
    TargetSettings.Http target = (TargetSettings.Http) settings;
    if (target.tls() != null) {
      ClientTls.check(vertx, target.tls());
    }
  }

  @Override
  public Target open(Endpoint endpoint) {
    TargetSettings.Http target = endpoint.target(TargetSettings.Http.class);
    try {
      // The certificates were checked when they were saved, and reading them takes a while.
      TargetCheck.check(target, endpoint.privateAddresses());
    } catch (SquirrelException refusal) {
      return new Unusable(refusal.detail());
    }
    PushUrl url = PushUrl.parse(TargetCheck.URL, target.url());
    Owner owner = owners.join(endpoint);
    Context loop = owner.loopFor(url);
    return new PushTarget(
        target,
        new PushRequests(endpoint, url),
        client(endpoint, owner, url, loop),
        authenticator(endpoint, owner, loop),
        owner.failures(),
        () -> {
          if (owners.leave(endpoint)) {
            idle.closeIf(connection -> connection.key().owner() == owner);
          }
        });
  }

  private Authenticator authenticator(Endpoint endpoint, Owner owner, Context loop) {
    TargetAuth auth = endpoint.target(TargetSettings.Http.class).auth();
    if (auth instanceof TargetAuth.OAuth2 oauth2) {
      PushUrl url = PushUrl.parse(TargetCheck.TOKEN_URL, oauth2.tokenUrl());
      TokenClient tokens = new TokenClient(oauth2, url, client(endpoint, owner, url, loop));
      return new BearerAuthenticator(tokens::fetch, System::nanoTime);
    }
    return Authenticator.fixed(
        auth instanceof TargetAuth.Basic basic
            ? Authenticator.basic(basic.username(), basic.password())
            : null);
  }

  private HostClient client(Endpoint endpoint, Owner owner, PushUrl url, Context loop) {
    TargetSettings.Http target = endpoint.target(TargetSettings.Http.class);
    PushConnection.Key key =
        new PushConnection.Key(
            owner,
            endpoint.privateAddresses(),
            endpoint.privateAddresses() && !endpoint.setByClient(),
            url.secure(),
            url.authority(),
            target.tls(),
            target.timeout(),
            loop);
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
    public List<CompletionStage<Outcome>> send(List<Outbound> deliveries) {
      Outcome down = new Outcome.Failed(Outcome.Kind.DOWN, reason);
      return Collections.nCopies(deliveries.size(), CompletableFuture.completedFuture(down));
    }
  }
}
