package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens connections to the broker, and has the threads that they share. */
final class BrokerClient implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BrokerClient.class);
  private static final int CONNECT_MILLIS = 5_000;
  private static final int REPLY_MILLIS = 30_000;
  private static final int HEARTBEAT_SECONDS = 15;

  private final BrokerUrl url;
  private final int maxBodySize;
  private final @Nullable SSLSocketFactory tls;
  private final ConnectionFactory template = new ConnectionFactory();
  private final ExecutorService background = Executors.newCachedThreadPool(threads("background"));
  private final ScheduledExecutorService heartbeats =
      Executors.newSingleThreadScheduledExecutor(threads("heartbeat"));

  BrokerClient(BrokerUrl url, int maxBodySize) {
    this.url = url;
    this.maxBodySize = maxBodySize;
    this.tls = url.secure() ? defaultTls() : null;
    template.setConnectionTimeout(CONNECT_MILLIS);
    template.setChannelRpcTimeout(REPLY_MILLIS);
    template.setRequestedHeartbeat(HEARTBEAT_SECONDS);
    applyOptions();
    template.setUsername(url.user());
    template.setPassword(url.password());
    // Recovery by the client covers neither the first connect nor a closed channel.
    template.setAutomaticRecoveryEnabled(false);
    // InboundFrames bounds bodies. The client would drop the connection, and get the message again.
    template.setMaxInboundMessageBodySize(Integer.MAX_VALUE);
    template.setShutdownExecutor(background);
    template.setThreadFactory(threads("connection"));
    template.setExceptionHandler(new LoggingExceptionHandler());
  }

  static ThreadFactory threads(String role) {
    return task -> {
      Thread thread = new Thread(task, "squirrel-rabbitmq-" + role);
      thread.setDaemon(true);
      return thread;
    };
  }

  BrokerUrl url() {
    return url;
  }

  /** Runs short blocking calls for threads that must not block. It drops them once closed. */
  void runInBackground(Runnable task) {
    try {
      background.execute(task);
    } catch (RejectedExecutionException e) {
      log.debug("The broker is closed", e);
    }
  }

  /** A connection that never publishes, and so stays usable during an alarm. */
  BrokerConnection connect(String virtualHost, String role) throws IOException {
    ConnectionFactory factory = template.clone();
    factory.setHeartbeatExecutor(heartbeats);
    return connect(factory, virtualHost, role);
  }

  /** Writes on a publishing connection can hang, so it gets its own heartbeat thread. */
  BrokerConnection connectToPublish(String virtualHost) throws IOException {
    return connect(template.clone(), virtualHost, "publish");
  }

  @Override
  public void close() {
    heartbeats.shutdownNow();
    background.shutdown();
  }

  private BrokerConnection connect(ConnectionFactory factory, String virtualHost, String role)
      throws IOException {
    BrokerSocket.Factory sockets = new BrokerSocket.Factory(tls, maxBodySize);
    factory.setVirtualHost(virtualHost);
    factory.setSocketFactory(sockets);
    try {
      Connection connection =
          factory.newConnection(new OnReadingThread(), url.hosts(), "squirrel " + role);
      return new BrokerConnection(connection, sockets.latest(), this::runInBackground);
    } catch (TimeoutException e) {
      throw new IOException("no answer to the AMQP handshake", e);
    }
  }

  private void applyOptions() {
    try {
      template.setUri("amqp://host" + (url.query().isEmpty() ? "" : "?" + url.query()));
    } catch (URISyntaxException | IllegalArgumentException | GeneralSecurityException e) {
      throw BrokerUrl.refusal("has an option after '?' that the RabbitMQ client refuses");
    }
  }

  private static SSLSocketFactory defaultTls() {
    try {
      return SSLContext.getDefault().getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw BrokerUrl.refusal("needs TLS, which cannot be set up: " + e.getMessage());
    }
  }

  /**
   * Runs consumers on the thread that reads the socket. With a pool in between, the client would
   * buffer every prefetched body, however large.
   */
  private static final class OnReadingThread extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
