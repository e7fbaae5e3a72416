package dev.squirrelmq.push;

import io.netty.channel.ChannelException;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.proxy.ProxyConnectException;
import io.netty.handler.ssl.NotSslRecordException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.net.SocketAddress;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens connections. It hands Vert.x the very address that the guard has passed, so a DNS answer
 * that changes in between gains nothing.
 */
final class Dialer {
  private static final Logger LOG = LoggerFactory.getLogger(Dialer.class);

  /** Netty gives the proxy's status only in a message, which also names the proxy's address. */
  private static final Pattern PROXY_STATUS = Pattern.compile("status: (\\d{3})");

  /** Vert.x sets these for a whole client. They are powers of two, so that few clients suffice. */
  private record Timeouts(int connectMillis, int stalledMillis) {}

  private final Vertx vertx;
  private final RouteFinder routes;
  private final Duration lifetime;
  private final Map<Timeouts, HttpClientAgent> clients = new ConcurrentHashMap<>();
  private long nextWarningAt = System.nanoTime();

  Dialer(Vertx vertx, RouteFinder routes, Duration lifetime) {
    this.vertx = vertx;
    this.routes = routes;
    this.lifetime = lifetime;
  }

  /**
   * Tries each route to the host in turn, or fails with {@link NoReply}. Call it on the key's loop.
   *
   * @param preferred is tried first, if the host still has that route
   */
  Future<PushConnection> dial(PushConnection.Key key, PushUrl url, @Nullable Route preferred) {
    Comparator<Route> preferredFirst = Comparator.comparing(route -> !route.equals(preferred));
    return routes
        .find(key, url)
        .compose(
            found ->
                connectToAny(key, url, found.stream().sorted(preferredFirst).toList(), 0)
                    .recover(cause -> Future.failedFuture(explain(cause, found.get(0)))))
        .onFailure(this::warnOfShortage);
  }

  private synchronized void warnOfShortage(Throwable failure) {
    if (failure instanceof NoReply noReply
        && noReply.reason() == NoReply.Reason.SHORTAGE
        && System.nanoTime() - nextWarningAt >= 0) {
      nextWarningAt = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
      LOG.warn("Pushes are waiting because {}; raise its limit (ulimit -n)", failure.getMessage());
    }
  }

  private Future<PushConnection> connectToAny(
      PushConnection.Key key, PushUrl url, List<Route> candidates, int index) {
    Route route = candidates.get(index);
    boolean last = index == candidates.size() - 1;
    long timeout = key.timeout().toMillis();
    // An address that swallows packets must leave time for the others.
    int connectMillis = last ? roundUp(timeout) : roundUp(timeout / candidates.size()) / 2;
    Timeouts timeouts = new Timeouts(connectMillis, roundUp(lifetime.toMillis() + timeout));
    Future<PushConnection> connected =
        clients
            .computeIfAbsent(timeouts, this::newClient)
            .connect(options(key, url, route, connectMillis))
            .map(http -> new PushConnection(key, http, route, lifetime));
    return last
        ? connected
        : connected.recover(
            cause ->
                connectToAny(key, url, candidates, index + 1)
                    .recover(later -> Future.failedFuture(moreTelling(cause, later))));
  }

  private static HttpConnectOptions options(
      PushConnection.Key key, PushUrl url, Route route, int connectMillis) {
    HttpConnectOptions options =
        new HttpConnectOptions().setHost(url.host()).setPort(url.port()).setSsl(url.secure());
    if (url.secure()) {
      options.setSslOptions(
          ClientTls.options(key.tls())
              .setSslHandshakeTimeout(connectMillis)
              .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS));
    }
    if (route instanceof Route.Direct direct) {
      options.setServer(socket(direct.address(), url.port()));
    } else if (route instanceof Route.Forwarded forwarded) {
      options.setServer(socket(forwarded.proxyAddress(), forwarded.proxy().url().port()));
    } else if (route instanceof Route.Tunnel tunnel) {
      options.setServer(SocketAddress.inetSocketAddress(url.port(), tunnel.host()));
      options.setProxyOptions(
          tunnel
              .proxy()
              .tunnelAt(tunnel.proxyAddress())
              .setConnectTimeout(Duration.ofMillis(connectMillis)));
    }
    return options;
  }

  private static SocketAddress socket(InetAddress address, int port) {
    return SocketAddress.inetSocketAddress(new InetSocketAddress(address, port));
  }

  private HttpClientAgent newClient(Timeouts timeouts) {
    return vertx.createHttpClient(
        new HttpClientOptions()
            .setMaxHeaderSize(ReceiverReply.MOST_BYTES)
            .setConnectTimeout(timeouts.connectMillis())
            // Nothing else makes Vert.x drop a connection whose receiver has stopped reading.
            .setWriteIdleTimeout(timeouts.stalledMillis())
            .setIdleTimeoutUnit(TimeUnit.MILLISECONDS));
  }

  /** The next power of two above the value. */
  private static int roundUp(long millis) {
    return 2 * Integer.highestOneBit((int) Math.max(1, millis));
  }

  /** The first address is the usual one, unless a later one got further or was never tried. */
  private static Throwable moreTelling(Throwable first, Throwable later) {
    boolean laterTells = later instanceof SSLException || later instanceof ChannelException;
    return laterTells && !(first instanceof ChannelException) ? later : first;
  }

  private static NoReply explain(Throwable failure, Route route) {
    if (failure instanceof ChannelException) {
      // No socket could be made. The message cannot be used: it is in the system's language.
      return NoReply.noFileDescriptor();
    } else if (failure instanceof SSLException) {
      return NoReply.down("TLS handshake failed: " + tlsProblem(failure));
    }
    NoReply noReply = NoReply.down(connectProblem(failure));
    return route instanceof Route.Direct ? noReply : NoReply.at("the proxy", noReply);
  }

  private static String connectProblem(Throwable failure) {
    if (failure instanceof ProxyConnectException) {
      Matcher status = PROXY_STATUS.matcher(String.valueOf(failure.getMessage()));
      return status.find() ? "CONNECT got HTTP " + status.group(1) : "CONNECT got no reply";
    } else if (failure instanceof ConnectTimeoutException) {
      return "timeout: no connection";
    } else if (failure instanceof ConnectException) {
      return "connection refused";
    }
    return "no connection: " + failure.getClass().getSimpleName();
  }

  private static String tlsProblem(Throwable failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    if (cause instanceof NotSslRecordException) {
      return "the receiver does not speak TLS";
    }
    return cause instanceof SSLException
        ? String.valueOf(cause.getMessage())
        : "the connection closed";
  }
}
