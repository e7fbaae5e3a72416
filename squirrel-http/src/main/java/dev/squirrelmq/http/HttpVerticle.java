package dev.squirrelmq.http;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.Gateway;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server of one event loop. All of them share the port. */
final class HttpVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(HttpVerticle.class);

  private final HttpServerOptions settings;
  private final SocketAddress address;
  private final Gateway gateway;
  private final ApiRouter routes;
  private final HttpCapacity capacity;
  private final ClientConnections connections;
  private final UnverifiedBodies unverified;
  private volatile @Nullable HttpServer server;

  HttpVerticle(
      HttpServerOptions settings,
      SocketAddress address,
      Gateway gateway,
      ApiRouter routes,
      HttpCapacity capacity,
      ClientConnections connections,
      UnverifiedBodies unverified) {
    this.settings = settings;
    this.address = address;
    this.gateway = gateway;
    this.routes = routes;
    this.capacity = capacity;
    this.connections = connections;
    this.unverified = unverified;
  }

  @Override
  public Future<?> start() {
    HttpServer created =
        vertx
            .createHttpServer(settings)
            .connectionHandler(connections::accept)
            .exceptionHandler(failure -> LOG.debug("A connection failed to open", failure))
            .invalidRequestHandler(this::refuse)
            .requestHandler(routes.router(vertx, this::serve));
    server = created;
    vertx.setPeriodic(1000, timer -> connections.sweep());
    return created.listen(address);
  }

  int port() {
    return requireNonNull(server).actualPort();
  }

  Future<Void> shutdown(Duration grace) {
    return requireNonNull(server).shutdown(grace);
  }

  private void serve(HttpServerRequest request, ApiRoute route) {
    exchange(request).ifPresent(exchange -> exchange.run(route, gateway));
  }

  private void refuse(HttpServerRequest request) {
    exchange(request).ifPresent(exchange -> exchange.refuse(malformed(request)));
  }

  /** A request may still arrive on a connection that has been closed. It is then ignored. */
  private Optional<HttpExchange> exchange(HttpServerRequest request) {
    return Optional.ofNullable(connections.of(request.connection()))
        .map(client -> new HttpExchange(request, client, context, capacity, unverified));
  }

  private static SquirrelException malformed(HttpServerRequest request) {
    Throwable cause = request.decoderResult().cause();
    if (cause instanceof TooLongHttpLineException) {
      return new SquirrelException.Invalid(
          414,
          "too-large",
          "the request line has more than " + HttpLimits.REQUEST_LINE_BYTES + " bytes");
    }
    if (cause instanceof TooLongHttpHeaderException) {
      return new SquirrelException.Invalid(
          431, "too-large", "the headers have more than " + HttpLimits.HEADER_BYTES + " bytes");
    }
    return Problems.malformed(cause);
  }
}
