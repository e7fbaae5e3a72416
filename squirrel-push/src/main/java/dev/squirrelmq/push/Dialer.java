package dev.squirrelmq.push;

import dev.squirrelmq.engine.spi.connector.Pusher;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Promise;
import io.vertx.core.internal.VertxInternal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections. It resolves a name itself and connects to the very address that the guard has
 * passed, so a DNS answer that changes in between gains nothing.
 */
final class Dialer {
  private final VertxInternal vertx;
  private final UnaryOperator<SslContextBuilder> trust;
  private @Nullable SslContext tls;

  Dialer(VertxInternal vertx, UnaryOperator<SslContextBuilder> trust) {
    this.vertx = vertx;
    this.trust = trust;
  }

  /** Connects, on the loop that it is called on. Cancelling the promise gives up at any stage. */
  Promise<PushConnection> dial(Pusher.Endpoint endpoint, PushUrl url, EventLoop loop) {
    Call call = new Call(endpoint, url, loop);
    if (url.literal() != null) {
      call.connectToAny(List.of(url.literal()));
    } else {
      call.resolve();
    }
    return call.result;
  }

  /** Reading the trust store takes a while, so a node without https targets never does. */
  private synchronized SslContext tls() throws SSLException {
    if (tls == null) {
      tls =
          trust
              .apply(SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS"))
              .build();
    }
    return tls;
  }

  /** The guard has refused every address of a name. */
  static final class AddressRefused extends IOException {
    private static final long serialVersionUID = 1L;

    AddressRefused(String message) {
      super(message);
    }
  }

  private final class Call {
    private final Pusher.Endpoint endpoint;
    private final PushUrl url;
    private final EventLoop loop;
    private final Promise<PushConnection> result;

    Call(Pusher.Endpoint endpoint, PushUrl url, EventLoop loop) {
      this.endpoint = endpoint;
      this.url = url;
      this.loop = loop;
      this.result = loop.newPromise();
    }

    void resolve() {
      var lookup = vertx.nameResolver().resolveAll(loop, url.host());
      lookup.addListener(
          done -> {
            if (lookup.isSuccess()) {
              connectToAny(lookup.getNow().stream().map(InetSocketAddress::getAddress).toList());
            } else {
              result.tryFailure(new UnknownHostException(url.host()));
            }
          });
    }

    void connectToAny(List<InetAddress> addresses) {
      List<InetAddress> allowed =
          addresses.stream()
              .filter(address -> AddressGuard.allows(address, endpoint.privateAddresses()))
              .toList();
      if (allowed.isEmpty()) {
        String objection = AddressGuard.objection(addresses.get(0));
        result.tryFailure(new AddressRefused(url.host() + " resolves to " + objection));
      } else {
        connect(allowed);
      }
    }

    private void connect(List<InetAddress> candidates) {
      if (result.isDone()) {
        return;
      }
      // An address that swallows packets must leave time for the others.
      int patience = (int) (endpoint.target().timeout().toMillis() / candidates.size()) + 1;
      PushConnection connection = new PushConnection(candidates.get(0));
      ChannelFuture connecting =
          new Bootstrap()
              .group(loop)
              .channelFactory(vertx.transport().channelFactory(false))
              .disableResolver()
              .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, patience)
              // A receiver may answer and hang up before it has read the request: keep reading.
              .option(ChannelOption.AUTO_CLOSE, false)
              .handler(connection)
              .connect(new InetSocketAddress(candidates.get(0), url.port()));
      result.addListener(
          done -> {
            if (!result.isSuccess()) {
              connection.close();
            }
          });
      connecting.addListener(
          done -> {
            if (connecting.isSuccess()) {
              connected(connecting.channel(), connection);
            } else if (candidates.size() > 1) {
              connect(candidates.subList(1, candidates.size()));
            } else {
              result.tryFailure(connecting.cause());
            }
          });
    }

    private void connected(Channel channel, PushConnection connection) {
      if (!url.secure()) {
        result.trySuccess(connection);
        return;
      }
      try {
        SslHandler handler = tls().newHandler(channel.alloc(), url.host(), url.port());
        handler.setHandshakeTimeoutMillis(0);
        handler
            .handshakeFuture()
            .addListener(
                handshake -> {
                  if (handshake.isSuccess()) {
                    result.trySuccess(connection);
                  } else {
                    result.tryFailure(handshake.cause());
                  }
                });
        channel.pipeline().addFirst(handler);
      } catch (SSLException e) {
        result.tryFailure(e);
      }
    }
  }
}
