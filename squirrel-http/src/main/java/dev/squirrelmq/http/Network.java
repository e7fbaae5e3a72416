package dev.squirrelmq.http;

import io.netty.bootstrap.ServerBootstrap;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.impl.transports.NioTransport;
import io.vertx.core.impl.transports.TransportInternal;
import io.vertx.core.net.TcpConfig;

/** The event loops of a node, for one {@link HttpApi}. */
public final class Network {
  private final Entrance entrance = new Entrance();
  private final Vertx vertx;

  public Network() {
    // Vert.x shows nothing of a connection before its TLS handshake is complete; Netty does.
    NioTransport watched =
        new NioTransport() {
          @Override
          public void configure(TcpConfig config, boolean domainSocket, ServerBootstrap server) {
            super.configure(config, domainSocket, server);
            server.handler(entrance);
          }
        };
    vertx =
        Vertx.builder()
            .with(options())
            .withTransport(new TransportInternal("nio", true, null, watched))
            .build();
  }

  /** Event loops apart from the API's, so that no trouble with receivers holds it up. */
  public static Vertx forPushes() {
    return Vertx.vertx(options());
  }

  /** Vert.x serves no files here, and its cache folder would outlive a node that is killed. */
  private static VertxOptions options() {
    return new VertxOptions()
        .setFileSystemOptions(
            new FileSystemOptions()
                .setFileCachingEnabled(false)
                .setClassPathResolvingEnabled(false));
  }

  public Vertx vertx() {
    return vertx;
  }

  Entrance entrance() {
    return entrance;
  }
}
