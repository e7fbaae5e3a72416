package dev.squirrelmq.http;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Duration;

/** The event loops of a node, for one {@link HttpApi}. */
public final class Network {
  private final Acceptor acceptor = new Acceptor();
  private final Vertx vertx;

  public Network() {
    vertx = Vertx.builder().with(options()).withTransport(new AcceptorTransport(acceptor)).build();
  }

  /** Event loops apart from the API's, so that no trouble with receivers holds it up. */
  public static Vertx forPushes() {
    return Vertx.vertx(options());
  }

  /** Vert.x serves no files here, and its cache folder would outlive a node that is killed. */
  private static VertxOptions options() {
    return new VertxOptions()
        // With little processor time, loading classes alone can hold a loop for several seconds.
        .setMaxEventLoopExecuteTime(Duration.ofSeconds(20).toNanos())
        .setFileSystemOptions(
            new FileSystemOptions()
                .setFileCachingEnabled(false)
                .setClassPathResolvingEnabled(false));
  }

  public Vertx vertx() {
    return vertx;
  }

  Acceptor acceptor() {
    return acceptor;
  }
}
