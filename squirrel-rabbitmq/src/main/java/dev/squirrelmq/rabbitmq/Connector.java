package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MetricsCollector;
import com.rabbitmq.client.impl.AMQConnection;
import com.rabbitmq.client.impl.ConnectionParams;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import com.rabbitmq.client.impl.FrameHandler;
import java.io.IOException;
import java.net.Socket;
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
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens connections to the broker, and has the threads that they share. */
final class Connector implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Connector.class);
  private static final int CONNECT_MILLIS = 5_000;
  private static final int REPLY_MILLIS = 30_000;
  private static final int HEARTBEAT_SECONDS = 15;

  private final BrokerUrl url;
  private final Factory template;
  private final ExecutorService errands = Executors.newCachedThreadPool(threads("errand"));
  private final ScheduledExecutorService heartbeats =
      Executors.newSingleThreadScheduledExecutor(threads("heartbeat"));

  Connector(BrokerUrl url, int maxBodySize) {
    this.url = url;
    this.template = new Factory(maxBodySize);
    template.setConnectionTimeout(CONNECT_MILLIS);
    template.setChannelRpcTimeout(REPLY_MILLIS);
    template.setRequestedHeartbeat(HEARTBEAT_SECONDS);
    applyOptions();
    template.setUsername(url.user());
    template.setPassword(url.password());
    // Recovery by the client covers neither the first connect nor a closed channel.
    template.setAutomaticRecoveryEnabled(false);
    // The wire bounds bodies. The client would drop the connection, and get the message again.
    template.setMaxInboundMessageBodySize(Integer.MAX_VALUE);
    template.setShutdownExecutor(errands);
    template.setThreadFactory(threads("connection"));
    template.setExceptionHandler(new QuietOnLoss());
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
  void errand(Runnable task) {
    try {
      errands.execute(task);
    } catch (RejectedExecutionException e) {
      log.debug("The broker is closed", e);
    }
  }

  /** A connection that never publishes, and so stays usable during an alarm. */
  Link connect(String virtualHost, String role) throws IOException {
    Factory factory = (Factory) template.clone();
    factory.setHeartbeatExecutor(heartbeats);
    return connect(factory, virtualHost, role);
  }

  /** Its writes can hang, so it gets a heartbeat thread of its own. */
  Link connectToPublish(String virtualHost) throws IOException {
    return connect((Factory) template.clone(), virtualHost, "publish");
  }

  @Override
  public void close() {
    heartbeats.shutdownNow();
    errands.shutdown();
  }

  private Link connect(Factory factory, String virtualHost, String role) throws IOException {
    AtomicReference<Socket> socket = new AtomicReference<>();
    factory.setVirtualHost(virtualHost);
    factory.setSocketConfigurator(factory.getSocketConfigurator().andThen(socket::set));
    try {
      Connection connection =
          factory.newConnection(new OnReadingThread(), url.hosts(), "squirrel " + role);
      return new Link(
          connection, requireNonNull(socket.get()), requireNonNull(factory.wire), this::errand);
    } catch (TimeoutException e) {
      throw new IOException("no answer to the AMQP handshake", e);
    }
  }

  private void applyOptions() {
    try {
      template.setUri("amqp://host" + (url.query().isEmpty() ? "" : "?" + url.query()));
      if (url.secure()) {
        template.useSslProtocol(SSLContext.getDefault());
        template.enableHostnameVerification();
      }
    } catch (URISyntaxException | IllegalArgumentException e) {
      throw BrokerUrl.refusal("has an option after '?' that the RabbitMQ client refuses");
    } catch (GeneralSecurityException e) {
      throw BrokerUrl.refusal("needs TLS, which cannot be set up: " + e.getMessage());
    }
  }

  /** Puts a {@link Wire} under its connection. Each connection has a clone to itself. */
  private static final class Factory extends ConnectionFactory {
    private final int maxBodySize;
    private @Nullable Wire wire;

    Factory(int maxBodySize) {
      this.maxBodySize = maxBodySize;
    }

    @Override
    protected AMQConnection createConnection(
        ConnectionParams params, FrameHandler socket, MetricsCollector metrics) {
      wire = new Wire(socket, maxBodySize);
      return super.createConnection(params, wire.forClient(), metrics);
    }
  }

  /** The virtual host reports a lost connection, in one line. */
  private static final class QuietOnLoss extends ForgivingExceptionHandler {
    @Override
    public void handleUnexpectedConnectionDriverException(Connection lost, Throwable cause) {
      if (cause instanceof IOException) {
        log.debug("Lost a connection", cause);
      } else {
        super.handleUnexpectedConnectionDriverException(lost, cause);
      }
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
