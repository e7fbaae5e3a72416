package dev.squirrelmq.push;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Pusher;
import dev.squirrelmq.engine.spi.connector.Target;
import io.netty.handler.ssl.SslContextBuilder;
import io.vertx.core.Vertx;
import io.vertx.core.internal.VertxInternal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;

/**
 * Pushes over HTTP/1.1, on Vert.x's event loops and with its non-blocking name resolver.
 *
 * <p>It speaks through Netty's codec rather than Vert.x's HTTP client, which shows a status only
 * once all headers have parsed, and will not close a connection that has bytes left to write.
 */
public final class HttpPusher implements Pusher {
  private final Dialer dialer;
  private final ConnectionPools pools;

  /** Verifies {@code https} receivers against the JVM's trust store. */
  public HttpPusher(Vertx vertx) {
    this(vertx, UnaryOperator.identity());
  }

  HttpPusher(Vertx vertx, UnaryOperator<SslContextBuilder> trust) {
    VertxInternal internal = (VertxInternal) vertx;
    this.dialer = new Dialer(internal, trust);
    this.pools = new ConnectionPools(internal.eventLoopGroup());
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
    return new PushTarget(endpoint, url, pools.join(endpoint, url), dialer);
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
