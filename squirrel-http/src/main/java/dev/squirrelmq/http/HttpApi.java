package dev.squirrelmq.http;

import dev.squirrelmq.Futures;
import dev.squirrelmq.engine.Gateway;
import dev.squirrelmq.http.oidc.OpenIdProvider;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A running HTTP front end. */
public final class HttpApi implements AutoCloseable {
  private static final Duration CLOSING_TIME = Duration.ofSeconds(10);

  /** Vert.x gives all servers that ask under the same number one free port to share. */
  private static final AtomicInteger FREE_PORTS = new AtomicInteger();

  private final Vertx vertx;
  private final Acceptor acceptor;
  private final HttpCapacity capacity;
  private final List<HttpVerticle> verticles = new CopyOnWriteArrayList<>();
  private final String deployment;
  private final AtomicBoolean closed = new AtomicBoolean();

  private HttpApi(Network network, Gateway gateway, Options options) {
    this.vertx = network.vertx();
    this.acceptor = network.acceptor();
    boolean tls = options.tlsCert() != null;
    this.capacity = new HttpCapacity(Runtime.getRuntime().maxMemory(), tls);
    if (tls) {
      acceptor.limitHandshakes(capacity.handshakes);
    }
    // The other half of the cores is left to the store and to pushes.
    int loops = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    ApiRouter routes = new ApiRouter(gateway, options);
    HttpServerOptions settings = settings(vertx, options);
    SocketAddress address =
        options.port() == 0
            ? SocketAddress.sharedRandomPort(FREE_PORTS.incrementAndGet(), options.host())
            : SocketAddress.inetSocketAddress(options.port(), options.host());
    Future<String> deployed =
        vertx.deployVerticle(
            () -> {
              HttpVerticle verticle =
                  new HttpVerticle(
                      settings,
                      address,
                      gateway,
                      routes,
                      capacity,
                      new ClientConnections(acceptor, capacity, loops),
                      new UnverifiedBodies(capacity.unverifiedBytes / loops));
              verticles.add(verticle);
              return verticle;
            },
            new DeploymentOptions().setInstances(loops));
    try {
      this.deployment = await(deployed);
    } catch (CompletionException e) {
      capacity.close();
      Throwable cause = Futures.cause(e);
      throw new UncheckedIOException(
          "cannot listen on " + options.host() + ":" + options.port() + ": " + cause.getMessage(),
          cause instanceof IOException failure ? failure : new IOException(cause));
    }
  }

  /**
   * Returns once the port is open.
   *
   * @throws UncheckedIOException with a message of one line, if the address or the TLS files cannot
   *     be used
   */
  public static HttpApi start(Network network, Gateway gateway, Options options) {
    return new HttpApi(network, gateway, options);
  }

  public int port() {
    return verticles.get(0).port();
  }

  /** Takes no more requests, and gives open ones ten seconds to finish. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      acceptor.close();
      await(Future.join(verticles.stream().map(each -> each.shutdown(CLOSING_TIME)).toList()));
      await(vertx.undeploy(deployment));
      capacity.close();
    }
  }

  private static HttpServerOptions settings(Vertx vertx, Options options) {
    HttpServerOptions settings =
        new HttpServerOptions()
            .setAcceptBacklog(4096)
            .setHttp2ClearTextEnabled(false)
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setMaxChunkSize(64 * 1024)
            .setMaxInitialLineLength(HttpLimits.REQUEST_LINE_BYTES)
            .setMaxHeaderSize(HttpLimits.HEADER_BYTES);
    Path cert = options.tlsCert();
    Path key = options.tlsKey();
    if (cert != null && key != null) {
      settings.setSsl(true).setKeyCertOptions(Tls.load(vertx, cert, key));
    }
    return settings;
  }

  private static <T> T await(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  /**
   * Where and how to listen.
   *
   * @param port 0 for any free one
   * @param tlsCert a PEM certificate chain; null, like the key, for plain HTTP
   * @param metricsToken opens {@code /metrics} besides the admin token
   * @param metrics the text of {@code /metrics}; it may block
   * @param provider null unless people sign in through OpenID Connect
   */
  public record Options(
      String host,
      int port,
      @Nullable Path tlsCert,
      @Nullable Path tlsKey,
      @Nullable String metricsToken,
      Supplier<String> metrics,
      @Nullable OpenIdProvider provider) {
    public Options {
      if ((tlsCert == null) != (tlsKey == null)) {
        throw new IllegalArgumentException("TLS needs both a certificate and a key");
      }
    }

    @Override
    public String toString() {
      return "Options[" + host + ":" + port + ", tlsCert=" + tlsCert + "]";
    }
  }
}
