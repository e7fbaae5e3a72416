package dev.squirrelmq.push;

import io.netty.channel.ChannelException;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.NotSslRecordException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.net.TrustOptions;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens connections. It hands Vert.x the very address that the guard has passed, never a name, so a
 * DNS answer that changes in between gains nothing.
 */
final class Dialer {
  private static final Logger LOG = LoggerFactory.getLogger(Dialer.class);

  /** Vert.x sets these for a whole client. They are powers of two, so that few clients suffice. */
  private record Timeouts(int connectMillis, int stalledMillis) {}

  private final Vertx vertx;
  private final @Nullable TrustOptions trust;
  private final Duration lifetime;
  private final Map<Timeouts, HttpClientAgent> clients = new ConcurrentHashMap<>();
  private long nextWarningAt = System.nanoTime();

  Dialer(Vertx vertx, @Nullable TrustOptions trust, Duration lifetime) {
    this.vertx = vertx;
    this.trust = trust;
    this.lifetime = lifetime;
  }

  /**
   * Tries each allowed address of the host in turn, or fails with {@link NoReply}. Call it on the
   * key's loop.
   *
   * @param preferred is tried first, if the host still has that address
   */
  Future<PushConnection> dial(
      PushConnection.Key key, PushUrl url, @Nullable InetAddress preferred) {
    Future<List<InetAddress>> resolved =
        url.literal() != null
            ? Future.succeededFuture(List.of(url.literal()))
            : Future.fromCompletionStage(key.owner().resolver().resolve(url.host()), key.loop());
    return resolved
        .compose(
            addresses -> {
              List<InetAddress> allowed =
                  addresses.stream()
                      .filter(address -> AddressGuard.allows(address, key.privateAddresses()))
                      .sorted(Comparator.comparing(address -> !address.equals(preferred)))
                      .toList();
              if (allowed.isEmpty()) {
                String error =
                    url.host() + " resolves to " + AddressGuard.objection(addresses.get(0));
                return Future.failedFuture(new NoReply(NoReply.Reason.ADDRESS_REFUSED, error));
              }
              return connect(key, url, allowed, 0)
                  .recover(cause -> Future.failedFuture(explain(cause)));
            })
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

  private Future<PushConnection> connect(
      PushConnection.Key key, PushUrl url, List<InetAddress> addresses, int index) {
    InetAddress address = addresses.get(index);
    boolean last = index == addresses.size() - 1;
    long timeout = key.timeout().toMillis();
    // An address that swallows packets must leave time for the others.
    int connectMillis = last ? roundUp(timeout) : roundUp(timeout / addresses.size()) / 2;
    Timeouts timeouts = new Timeouts(connectMillis, roundUp(lifetime.toMillis() + timeout));
    HttpConnectOptions options =
        new HttpConnectOptions()
            .setServer(SocketAddress.inetSocketAddress(new InetSocketAddress(address, url.port())))
            .setHost(url.host())
            .setPort(url.port())
            .setSsl(url.secure());
    Future<PushConnection> connected =
        clients
            .computeIfAbsent(timeouts, this::newClient)
            .connect(options)
            .map(http -> new PushConnection(key, http, address, lifetime));
    return last
        ? connected
        : connected.recover(
            cause ->
                connect(key, url, addresses, index + 1)
                    .recover(later -> Future.failedFuture(moreTelling(cause, later))));
  }

  private HttpClientAgent newClient(Timeouts timeouts) {
    HttpClientOptions options =
        new HttpClientOptions()
            .setMaxHeaderSize(ReceiverReply.MOST_BYTES)
            .setConnectTimeout(timeouts.connectMillis())
            .setSslHandshakeTimeout(timeouts.connectMillis())
            .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS)
            // Nothing else makes Vert.x drop a connection whose receiver has stopped reading.
            .setWriteIdleTimeout(timeouts.stalledMillis())
            .setIdleTimeoutUnit(TimeUnit.MILLISECONDS);
    return vertx.createHttpClient(trust == null ? options : options.setTrustOptions(trust));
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

  private static NoReply explain(Throwable failure) {
    if (failure instanceof ChannelException) {
      // No socket could be made. The message cannot be used: it is in the system's language.
      return NoReply.noFileDescriptor();
    } else if (failure instanceof ConnectTimeoutException) {
      return NoReply.down("timeout: no connection");
    } else if (failure instanceof ConnectException) {
      return NoReply.down("connection refused");
    } else if (failure instanceof SSLException) {
      return NoReply.down("TLS handshake failed: " + tlsProblem(failure));
    }
    return NoReply.down("no connection: " + failure.getClass().getSimpleName());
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
